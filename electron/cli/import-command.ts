import { type Command, Option } from 'commander';
import {
  type BundleReview,
  type CodePiece,
  type DownloadProgress,
  type ImportChoices,
  MAX_BUNDLE_BYTES,
} from '../../shared/bundle.ts';
import type { Client } from '../../shared/client.ts';
import { isPierLink, urlInLink } from '../../shared/import-offer.ts';
import type { ImportSource } from '../../shared/methods/bundles.ts';
import { isRemotePackage } from '../../shared/packages.ts';
import { PierError, problemOf } from '../../shared/problem.ts';
import { revealHidden } from '../../shared/tool-text.ts';
import { endsWithin } from '../platform/async.ts';
import { fromHere } from '../platform/paths.ts';
import { readWhole } from '../platform/read-whole.ts';
import { connect } from './connect.ts';
import { destinationOf, showBundleReview, showNotes } from './import-review.ts';
import { confirm, hasTerminal, readSecret } from './input.ts';
import { jsonOption, repeatable } from './options.ts';
import { note, print, printJson, redraw } from './output.ts';
import { showFiles } from './review.ts';

interface ImportOptions {
  name?: string;
  dryRun?: boolean;
  yes?: boolean;
  allowCode?: boolean;
  allowEnv?: string[];
  allowReadOnly?: boolean;
  credentialStdin?: boolean;
  refresh?: boolean;
  undo?: boolean;
  json?: boolean;
}

const usage = (message: string, hint: string): PierError =>
  new PierError({ code: 'invalid', message, hint, field: 'source' });

async function readPiped(): Promise<ImportSource> {
  const bytes = await readWhole(process.stdin, MAX_BUNDLE_BYTES);
  if (!bytes) throw usage(`Standard input is over ${MAX_BUNDLE_BYTES / 2 ** 20} MB.`, 'Give the file’s path.');
  return { base64: bytes.toString('base64') };
}

async function sourceOf(argument: string, credential: string | undefined): Promise<ImportSource> {
  const linked = isPierLink(argument) ? urlInLink(argument) : undefined;
  if (linked || /^https?:\/\//i.test(argument)) return { url: linked ?? argument, credential };
  if (credential) throw usage('A credential is for a URL.', 'Leave out --credential-stdin.');
  if (argument === '-') return readPiped();
  return /^[a-z][\w+-]+:\/\//i.test(argument) ? { text: argument } : { path: fromHere(argument) };
}

function showProgress({ received, total }: DownloadProgress): void {
  const megabytes = (bytes: number): string => (bytes / 2 ** 20).toFixed(1);
  redraw(`Downloading: ${megabytes(received)}${total ? ` of ${megabytes(total)}` : ''} MB`);
}

/** At a terminal, a server that wants a credential gets a second try with one. */
async function open(
  client: Client,
  argument: string,
  options: ImportOptions,
  credential?: string,
): Promise<BundleReview> {
  const { name: profile, refresh, yes } = options;
  const call = { onUpdate: showProgress };
  const opening = refresh
    ? client.call('bundles.refresh', { bundle: argument, credential }, call)
    : client.call('bundles.open', { source: await sourceOf(argument, credential), profile }, call);
  try {
    return await opening.finally(() => redraw(''));
  } catch (error) {
    const problem = problemOf(error);
    if (problem.field !== 'credential' || credential) throw error;
    if (yes || !hasTerminal())
      throw new PierError({ ...problem, hint: `${problem.hint} --credential-stdin reads one.` });
    note(problem.message);
    const typed = (await readSecret('Token or user:password (empty to stop): ')).trim();
    if (!typed) throw error;
    return open(client, argument, options, typed);
  }
}

/** What is not to be had without a step that the user must agree to first. */
function stepToRead({ kind, title }: CodePiece): string | undefined {
  if (kind === 'file') return `Open ${title} to read it?`;
  return kind === 'package' && isRemotePackage(title) ? `Download ${title} to read it?` : undefined;
}

async function showPiece(client: Client, review: string, { id, title, effect }: CodePiece): Promise<void> {
  note('');
  showFiles(await client.call('bundles.readCode', { review, piece: id }));
  note(revealHidden(`${title}: ${effect}`));
}

const waitingCode = ({ code }: BundleReview): CodePiece[] =>
  code.filter(({ state, isSuperseded }) => state !== 'agreed' && !isSuperseded);

/** No flag agrees to a variable but by its name, which the bundle cannot choose for the user. */
function choicesOf(
  review: BundleReview,
  { allowCode, allowEnv = [], allowReadOnly = false }: ImportOptions,
): ImportChoices {
  const variables = review.secrets.filter(({ variable }) => variable && allowEnv.includes(variable.name));
  const stray = allowEnv.find((name) => !variables.some(({ variable }) => variable?.name === name));
  if (stray) throw usage(`The bundle does not ask for the variable ${stray}.`, '--dry-run lists those that it does.');
  const code = allowCode ? waitingCode(review).map(({ id }) => id) : [];
  return { code, variables: variables.map(({ id }) => id), keys: {}, allowReadOnly };
}

async function ask(client: Client, review: BundleReview, choices: ImportChoices): Promise<boolean> {
  for (const piece of waitingCode(review).filter(({ id }) => !choices.code.includes(id))) {
    const step = stepToRead(piece);
    if (step && !(await confirm(revealHidden(step)))) continue;
    await showPiece(client, review.id, piece);
    if (await confirm('Allow it?')) choices.code.push(piece.id);
  }
  for (const secret of review.secrets) {
    const { id, label, from, variable } = secret;
    if (!variable || from === 'stored' || choices.variables.includes(id)) continue;
    if (variable.isSet && (await confirm(`Send your ${variable.name} to ${destinationOf(secret)}?`))) {
      choices.variables.push(id);
      continue;
    }
    const typed = (await readSecret(revealHidden(`${label} (empty to skip): `))).trim();
    if (typed) choices.keys[id] = typed;
  }
  if (review.readOnlyServers.length > 0 && !choices.allowReadOnly)
    choices.allowReadOnly = await confirm(
      `Let the read-only tools of ${review.readOnlyServers.join(', ')} run unasked?`,
    );
  return confirm(`Import it into the profile “${review.profile}”?`);
}

async function decide(client: Client, review: BundleReview, options: ImportOptions): Promise<void> {
  const { dryRun, yes, json } = options;
  const choices = choicesOf(review, options);
  const { id, revision, ...shown } = review;
  if (dryRun && json) return printJson(shown);
  showBundleReview(review);
  if (dryRun) {
    for (const { label, text } of review.changes) if (text) note(revealHidden(`\n── ${label}\n${text.trimEnd()}`));
    for (const piece of waitingCode(review)) if (!stepToRead(piece)) await showPiece(client, id, piece);
    return note('\nNothing was imported.');
  }
  if (!yes && !hasTerminal())
    throw new PierError({
      code: 'forbidden',
      message: 'There is no terminal to ask at, so nothing was imported.',
      hint: 'Add --yes to agree.',
    });
  if (!yes && !(await ask(client, review, choices))) {
    process.exitCode = 1;
    return note('Nothing was imported.');
  }

  const { token: _token, ...result } = await client.call('bundles.apply', {
    review: id,
    profile: review.profile,
    revision,
    ...choices,
  });
  const withheld = review.secrets.flatMap(({ id, from, variable }) =>
    variable && from !== 'stored' && !choices.variables.includes(id) ? `--allow-env ${variable.name}` : [],
  );
  if (yes && !options.allowCode && waitingCode(review).length > 0)
    result.notes.push({
      message: 'To take what was not ticked, read it with --dry-run, and import again with --allow-code.',
    });
  if (yes && withheld.length > 0)
    result.notes.push({ message: `To send your own variables, add ${[...new Set(withheld)].join(' ')}.` });
  if (json) return printJson(result);
  showNotes(
    'What is left',
    result.notes.filter(({ message }) => !review.notes.some((seen) => seen.message === message)),
  );
  print(`Imported into the profile “${result.profile}”.\n`);
}

async function importBundle(argument: string | undefined, options: ImportOptions): Promise<void> {
  if ((argument === undefined) !== Boolean(options.undo))
    throw usage(options.undo ? '--undo takes no source.' : 'There is nothing to import.', 'See `pier import --help`.');
  const credential = options.credentialStdin ? (await readSecret('Token or user:password: ')).trim() : undefined;
  const client = await connect();
  if (argument === undefined) {
    const undone = await client.call('bundles.undo', {});
    return options.json ? printJson(undone) : print(`Undid the import of “${undone.bundle}”.\n`);
  }
  const review = await open(client, argument, options, credential);
  // A Pier that has gone never answers.
  const discard = (): Promise<boolean> => endsWithin(1000, client.call('bundles.discard', { review: review.id }));
  await decide(client, review, options).finally(discard);
}

export function addImportCommand(program: Command): void {
  program
    .command('import')
    .description('review a bundle or existing configuration, and import it')
    .argument('[source]', 'a file, a folder, a URL, or - for stdin')
    .option('--name <profile>', 'the profile to create, or to import into')
    .option('--dry-run', 'only show the review')
    .option('--yes', 'accept its configuration, but none of its code and none of its variables')
    .option('--allow-code', 'agree to all of its code, commands and loosened settings')
    .option('--allow-env <variable>', 'let it send this variable of yours (repeatable)', repeatable)
    .option('--allow-read-only', 'let the tools that its server marks as read-only run unasked')
    .option('--credential-stdin', 'read a token or user:password for the URL from stdin')
    .addOption(new Option('--refresh', 'read the bundle of this id again from its own source').conflicts('name'))
    .addOption(new Option('--undo', 'undo the latest import').conflicts(['name', 'dryRun', 'refresh']))
    .addOption(jsonOption())
    .action(importBundle);
}
