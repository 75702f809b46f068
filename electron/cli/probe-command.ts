import { type Command, Option } from 'commander';
import {
  type Conformance,
  describeVerification,
  LAYERS,
  STANDINGS,
  type Standing,
  type Verification,
} from '../../shared/conformance.ts';
import { messageOf } from '../../shared/problem.ts';
import { connect } from './connect.ts';
import { jsonOption } from './options.ts';
import { note, print, printJson, printTable } from './output.ts';

const MARKS: Record<Standing, string> = { holds: '✓', gap: '✗', not_applicable: '–' };

function printVerification(name: string, verification: Verification): void {
  printTable(verification.checks.map(({ name, standing, detail }) => [`${MARKS[standing]} ${name}`, detail]));
  print(`\n${name}${verification.pi && `, on pi ${verification.pi}`}: ${describeVerification(verification)}.\n`);
}

function printConformance(rows: Conformance[]): void {
  if (rows.length === 0) return note('There are no profiles yet. `pier profile add NAME --guarded` adds one.');
  const cells = rows.map(({ profile, verification, isStale, layers }) => [
    profile,
    verification?.pi ?? '',
    verification ? `${describeVerification(verification)}${isStale ? ' (stale)' : ''}` : 'Not verified',
    ...LAYERS.map((layer) => (layers[layer] ? MARKS[layers[layer]] : '')),
  ]);
  printTable([['profile', 'pi', 'result', ...LAYERS], ...cells]);
  const legend = Object.entries(STANDINGS).map(([standing, words]) => `${MARKS[standing as Standing]} ${words}`);
  print(`\n${legend.join('   ')}\n`);
  if (rows.some(({ verification, isStale }) => isStale || !verification))
    note('`pier probe --all` verifies each anew.');
}

async function probe(
  name: string | undefined,
  { all, json }: { all?: boolean; json?: boolean },
  command: Command,
): Promise<void> {
  if (name && all) command.error('error: give a profile or --all, not both');
  const client = await connect();
  if (name) {
    const verification = await client.call('guards.verify', { name });
    process.exitCode = verification.ok ? 0 : 1;
    return json ? printJson(verification) : printVerification(name, verification);
  }
  for (const { profile } of all ? await client.call('guards.conformance', {}) : []) {
    note(`Verifying ${profile}…`);
    const verification = await client.call('guards.verify', { name: profile }).catch((error) => note(messageOf(error)));
    if (!verification?.ok) process.exitCode = 1;
  }
  (json ? printJson : printConformance)(await client.call('guards.conformance', {}));
}

export function addProbeCommand(program: Command): void {
  program
    .command('probe')
    .description('start a profile at no model cost and observe its limits, or show the table of all profiles')
    .argument('[profile]')
    .addOption(new Option('--all', 'verify every profile, and then show the table'))
    .addOption(jsonOption())
    .action(probe);
}
