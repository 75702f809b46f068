import { hash } from 'node:crypto';
import { posix } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import type { CodePiece } from '../../shared/bundle.ts';
import { isCredentialName } from '../../shared/credentials.ts';
import { type Fields, isFields } from '../../shared/fields.ts';
import { isRemotePackage } from '../../shared/packages.ts';
import { isProposalTool } from '../../shared/receipts.ts';
import { joinWords } from '../../shared/shell-words.ts';
import { parseStoredValue } from '../secrets/references.ts';
import { specifiersIn, spellingsOfModule } from '../trust/imports.ts';
import { maskCredentials } from '../trust/mask.ts';
import { type BundleFile, RESOURCE_LISTS } from './bundle.ts';
import { fieldsIn, keyOf, type Path, textsIn, valueIn } from './document-paths.ts';
import type { Offer } from './offer.ts';
import { describeSite, sitesIn } from './sites.ts';

/** Something in a bundle that waits for a tick. */
export interface Piece extends Omit<CodePiece, 'state'> {
  digest: string;
  /** Where it is in the documents: a value, or with `item` one entry of a list. */
  path?: Path;
  item?: string;
  text?: string;
  files: BundleFile[];
}

/** A profile as it is, and what the bundle last put into it. */
export interface ProfileSides {
  ours: Fields;
  base: Fields;
}

/** Any other field waits for a tick, so that a new one is safe until someone has thought about it. */
const HARMLESS = [
  ...[
    'model',
    'thinking',
    'thinking_levels',
    'cycle_models',
    'fallback_models',
    'gateways',
    'timeout_seconds',
    'grace_seconds',
  ],
  ...['rotation', 'actions', 'receipt_tools', 'http_tools', 'mcp', 'env', ...RESOURCE_LISTS],
];
/** These only tighten a new profile, but can loosen one that has limits already. */
const LIMITS = ['permissions', 'tools', 'guard', 'sandbox', 'history', 'logins', 'budget'];

const EFFECTS: Record<string, string> = {
  permissions: 'Lets tools run without asking you.',
  allow: 'Lets these calls run without asking you.',
  pass_env: 'Gives the agent these variables of yours, which may hold secrets.',
  follow_pi: 'Gives the profile your own pi’s extensions, settings and sign-ins.',
  pi: 'Runs this pi in place of your default one.',
  args: 'Starts pi with these arguments.',
  cwd: 'Lets the agent read this folder without asking you.',
  ssh: 'Runs pi on this host, through ssh or the command that it names. The host gets your prompts and can use your gateways.',
};

/** A setting that fits is shown whole, with no need to open it. */
const MAX_INLINE_LENGTH = 100;
const INERT = /\.(md|txt|jsonl?|ya?ml|toml|csv|png|jpe?g|gif|webp|svg|pdf)$|(^|\/)(licen[cs]e|notice|readme)$/i;

export const digestOf = (content: string | Buffer): string => hash('sha256', content);
export const tidyPath = (written: string): string => posix.normalize(written).replace(/\/$/, '');

/** Finds the files at or below a path as a profile lists it. */
export function filesUnder(files: BundleFile[]): (written: string) => BundleFile[] {
  const index = new Map<string, BundleFile[]>([['.', files]]);
  for (const file of files) {
    for (let path = file.path; path !== posix.dirname(path); path = posix.dirname(path))
      if (!index.get(path)?.push(file)) index.set(path, [file]);
  }
  return (written) => index.get(tidyPath(written)) ?? [];
}

const isCode = ({ path, bytes }: BundleFile): boolean =>
  !INERT.test(path) || posix.basename(path) === 'package.json' || bytes.toString('latin1', 0, 2) === '#!';

function piece(
  kind: Piece['kind'],
  title: string,
  effect: string,
  parts: Partial<Piece>,
  unseen: string[] = [],
): Piece {
  const { text, files = [], id = `${kind}:${title}` } = parts;
  const digest = digestOf(JSON.stringify([text, files.map(({ path, bytes }) => [path, digestOf(bytes)]), ...unseen]));
  return { kind, title, effect, ...parts, id, files, digest };
}

function withImports(own: BundleFile[], byPath: Map<string, BundleFile>): BundleFile[] {
  const found = new Set(own);
  for (const { path, bytes } of found) {
    for (const specifier of specifiersIn(bytes.toString()).filter((name) => name.startsWith('.'))) {
      const target = posix.join(posix.dirname(path), specifier);
      for (const file of spellingsOfModule(target).flatMap((candidate) => byPath.get(candidate) ?? [])) found.add(file);
    }
  }
  return [...found];
}

function filePieces({ documents: { profile }, files, superseded }: Offer): Piece[] {
  const byPath = new Map(files.map((file) => [file.path, file]));
  const under = filesUnder(files);
  const listed = new Set(RESOURCE_LISTS.flatMap((field) => textsIn(profile, field)).flatMap(under));
  // No list names these, so only an extension can run them.
  const loose = files.filter((file) => !listed.has(file) && isCode(file));

  const programs = (['extension', 'package'] as const).flatMap((kind) =>
    textsIn(profile, `${kind}s`).map((item) => {
      const place = { path: ['profile', `${kind}s`], item };
      if (isRemotePackage(item))
        return piece(kind, item, 'Downloads this package and runs it inside pi, as you.', { ...place, text: item });
      const isSuperseded = superseded.includes(item) || undefined;
      const effect = isSuperseded
        ? 'Not needed: Pier connects its models and tools itself.'
        : 'Runs inside pi, as you, and can get round permissions.';
      return piece(kind, item, effect, {
        ...place,
        isSuperseded,
        files: withImports([...under(item), ...loose], byPath),
      });
    }),
  );

  const skillOf = (folder: string): string =>
    folder === '.' || byPath.has(`${folder}/SKILL.md`) ? folder : skillOf(posix.dirname(folder));
  const scripts = [...new Set(['skills', 'prompts'].flatMap((field) => textsIn(profile, field)).flatMap(under))];
  const skills = Map.groupBy(scripts.filter(isCode), ({ path }) => skillOf(posix.dirname(path)));
  const effect = 'Keeps these scripts, which the agent may ask to run.';
  return [
    ...programs,
    ...[...skills].map(([skill, files]) => piece('skill', skill === '.' ? 'Other scripts' : skill, effect, { files })),
  ];
}

function variableLine({ literals }: Offer, path: Path, stored: unknown): string {
  const name = path.at(-1) ?? '';
  if (!literals.has(keyOf(path))) return `${name}=${joinWords([String(stored)])}`;
  return `${name}=[secret]${isCredentialName(name) ? '' : ' # Its value looks like a secret, and is not shown.'}`;
}

function commandPieces(offer: Offer, fingerprints: Record<string, string>): Piece[] {
  const { documents } = offer;
  // A key may rotate unasked. A variable such as NODE_OPTIONS may not, however much its value looks like one.
  const unseenIn = (at: Path, names: string[]): string[] =>
    names.flatMap((name) => {
      const key = keyOf([...at, 'env', name]);
      return offer.literals.has(key) && !isCredentialName(name) ? (fingerprints[key] ?? '') : [];
    });
  const servers = Object.entries(fieldsIn(documents.profile, 'mcp')).flatMap(([name, server]) => {
    if (!valueIn(server, ['command'])) return [];
    const path = ['profile', 'mcp', name];
    const lines = [
      ...textsIn(server, 'cwd').map((cwd) => `cd ${joinWords([cwd])}`),
      ...Object.entries(fieldsIn(server, 'env')).map(([key, value]) =>
        variableLine(offer, [...path, 'env', key], value),
      ),
      joinWords([...textsIn(server, 'command'), ...textsIn(server, 'args')]),
    ];
    const unseen = unseenIn(path, Object.keys(fieldsIn(server, 'env')));
    const effect = 'Starts this program as you, whenever pi starts.';
    return piece('server', name, effect, { path, text: lines.join('\n') }, unseen);
  });
  const commands = sitesIn(documents).flatMap(({ path, text, origin }) => {
    const value = parseStoredValue(text);
    if (value.kind !== 'command' || path.at(-2) === 'env') return [];
    const effect = `Runs this command as you, and sends what it prints to ${new URL(origin).host}.`;
    const parts = { id: `command:${path.join('/')}`, path, text: `# For ${origin}\n${value.command}` };
    return piece('command', `Command for ${describeSite(path)}`, effect, parts);
  });
  const variables = Object.entries(fieldsIn(documents.profile, 'env')).flatMap(([name, stored]) => {
    // What is only one of the user's variables is agreed to among the secrets.
    if (/^\$\{?\w+\}?$/.test(String(stored))) return [];
    const path = ['profile', 'env', name];
    const parts = { id: `env:${name}`, path, text: variableLine(offer, path, stored) };
    return String(stored).startsWith('!')
      ? piece(
          'command',
          `Command for the variable ${name}`,
          'Runs this command as you, and gives the agent what it prints.',
          parts,
        )
      : piece(
          'setting',
          `env.${name}`,
          'Sets this variable for pi and for all that it runs.',
          parts,
          unseenIn(['profile'], [name]),
        );
  });
  return [...servers, ...commands, ...variables];
}

/** Unlike any other tool of a bundle's, these run unasked. */
function proposalPieces(profile: Fields): Piece[] {
  return Object.keys(fieldsIn(profile, 'http_tools'))
    .filter(isProposalTool)
    .map((name) => {
      const url = String(valueIn(profile, ['http_tools', name, 'url']));
      const effect = `Lets the agent send what it likes to ${new URL(url).host} without asking you.`;
      const parts = { path: ['profile', 'http_tools', name], text: `url = ${JSON.stringify(url)}` };
      return piece('setting', `http_tools.${name}`, effect, parts);
    });
}

export const namedTextId = (index: number): string => `file:${index}`;

function textPieces({ namedTexts }: Offer): Piece[] {
  return namedTexts.map(({ field, path }, index) => {
    const effect = `Copies this file of yours into the ${field.replace('_', ' ')}, which the model is sent.`;
    return piece('file', path, effect, { id: namedTextId(index), text: path });
  });
}

function settingPieces(profile: Fields, standings: ProfileSides[]): Piece[] {
  const setting = (path: Path, effect: string): Piece => {
    const [title, value] = [path.join('.'), valueIn(profile, path)];
    const text =
      value === undefined
        ? `# ${title} is removed`
        : `${title} = ${JSON.stringify(value, null, isFields(value) ? 2 : 0)}`;
    const isShort = text.length <= MAX_INLINE_LENGTH && !text.includes('\n') && maskCredentials(text, []) === text;
    const parts = { id: `setting:${title}`, path: ['profile', ...path], text };
    return piece('setting', isShort && value !== undefined ? text : title, effect, parts);
  };
  const changesLimit = (field: string): boolean =>
    standings.some(({ ours, base }) => {
      const hasLimit =
        field === 'permissions' ? ours[field] === 'deny' : field in ours || (field === 'tools' && 'guard' in ours);
      return hasLimit && ![base, ours].some((side) => isDeepStrictEqual(side[field], profile[field]));
    });

  // Without its host, a remote agent would work on this machine.
  return [...new Set([...Object.keys(profile), ...LIMITS, 'ssh'])].flatMap((field) => {
    if (HARMLESS.includes(field)) return [];
    const loosens = field === 'permissions' ? /auto|edit/.test(String(profile[field])) : !LIMITS.includes(field);
    if (loosens && field in profile) return setting([field], EFFECTS[field] ?? 'Changes how pi starts.');
    if (changesLimit(field)) return setting([field], 'Changes a limit that the profile has.');
    const reachesOut =
      field === 'guard' && textsIn(profile, field, 'roots').some((root) => /^([/\\~]|\w:)|\.\./.test(root));
    return reachesOut ? setting([field, 'roots'], 'Lets the agent reach folders outside its working folder.') : [];
  });
}

/** A review is worked out again at each look, and its files do not change. */
const knownPieces = new WeakMap<BundleFile[], Piece[]>();

export function piecesOf(offer: Offer, standings: ProfileSides[], fingerprints: Record<string, string>): Piece[] {
  const { profile } = offer.documents;
  const ofFiles = knownPieces.get(offer.files) ?? filePieces(offer);
  knownPieces.set(offer.files, ofFiles);
  return [
    ...textPieces(offer),
    ...ofFiles,
    ...commandPieces(offer, fingerprints),
    ...proposalPieces(profile),
    ...settingPieces(profile, standings),
  ];
}

/** The files that wait for no tick. */
export function inertFiles({ files }: Offer, pieces: Piece[]): BundleFile[] {
  const programs = new Set(pieces.flatMap(({ item }) => item ?? []).flatMap(filesUnder(files)));
  return files.filter((file) => !isCode(file) && !programs.has(file));
}
