import { writeFile } from 'node:fs/promises';
import { resolve } from 'node:path';
import { type Command, Option } from 'commander';
import { PROFILE_EXPORT_FORMATS, type ProfileExportFormat } from '../../shared/exports.ts';
import { messageOf, PierError } from '../../shared/problem.ts';
import { connect } from './connect.ts';
import { jsonOption } from './options.ts';
import { note, print, printJson } from './output.ts';

interface Options {
  as: ProfileExportFormat;
  out?: string;
  json?: boolean;
}

async function save(path: string, bytes: Buffer): Promise<void> {
  await writeFile(path, bytes, { flag: 'wx', mode: 0o600 }).catch((error: NodeJS.ErrnoException) => {
    const fault = error.code === 'EEXIST' ? 'is there already' : `could not be written: ${messageOf(error)}`;
    throw new PierError({ code: 'conflict', message: `${path} ${fault}.`, hint: 'Name another file with --out.' });
  });
}

async function exportProfile(profile: string, { as: format, out, json }: Options): Promise<void> {
  const client = await connect();
  const { base64, fileName, variables, notes } = await client.call('exports.render', { profile, format });
  const bytes = Buffer.from(base64, 'base64');
  const isZip = format === 'bundle';
  // A zip can go down a pipe, but neither to a terminal nor into JSON.
  const file = out ?? (isZip && (json || process.stdout.isTTY) ? fileName : undefined);
  if (file) {
    const path = resolve(file);
    await save(path, bytes);
    if (json) return printJson({ path, variables, notes: notes.map((message) => ({ message })) });
    print(`${path}\n`);
  } else if (isZip) process.stdout.write(bytes);
  else print(bytes.toString());

  if (variables.length > 0) note(`It holds no secrets. These variables stand for them: ${variables.join(', ')}.`);
  for (const text of notes) note(text);
}

export function addExportCommand(program: Command): void {
  program
    .command('export')
    .description('write a profile out, without its secrets')
    .argument('<profile>')
    .addOption(new Option('--as <format>', 'what to write').choices(PROFILE_EXPORT_FORMATS).default('bundle'))
    .option('-o, --out <file>', 'a new file; default: standard output, or PROFILE.pier.zip for a bundle in a terminal')
    .addOption(jsonOption())
    .action(exportProfile);
}
