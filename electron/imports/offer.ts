import { hasKeyInQuery, isCredentialValue, MIN_KEY_LENGTH, namesSecret, tokenOf } from '../../shared/credentials.ts';
import { type Fields, isFields } from '../../shared/fields.ts';
import { isRemotePackage } from '../../shared/packages.ts';
import { problemOf } from '../../shared/problem.ts';
import type { Entry } from '../../shared/profile.ts';
import { joinWords } from '../../shared/shell-words.ts';
import { capitalized } from '../../shared/text.ts';
import { completeProvider } from '../gateways/adoption.ts';
import { signInSchema } from '../gateways/gateway-store.ts';
import { flatMapInSlices, loopTurn } from '../platform/breathe.ts';
import { validate } from '../platform/validate.ts';
import { TO_THE_AGENT } from '../profiles/entries.ts';
import { sortArguments } from '../profiles/pi-arguments.ts';
import { applyDraft } from '../profiles/profile-draft.ts';
import { redact } from '../secrets/redact.ts';
import { escapeLiteral, keychainReference, parseStoredValue } from '../secrets/references.ts';
import { maskCredentials } from '../trust/mask.ts';
import { type Bundle, type BundleFile, RESOURCE_LISTS } from './bundle.ts';
import { asStored, fieldsIn, keyOf, type Path, setIn, textsIn } from './document-paths.ts';
import { filesUnder } from './pieces.ts';
import { decodeText } from './readers/documents.ts';
import type { Knowledge } from './readers/reading.ts';
import { reference, variableName } from './readers/values.ts';
import { type Documents, describeSite, sitesIn, withKeyedModels } from './sites.ts';

/** A bundle in the form in which Pier stores things. Its secrets are in `literals`, and nowhere else. */
export interface Offer extends Omit<Bundle, 'gateways' | 'profile'> {
  documents: Documents;
  /** By the key of a site's path. */
  literals: Map<string, string>;
  instructions: string;
  basePrompt: string;
  /** The placeholders in `original`. */
  placeholders: string[];
}

const IN_LITERALS = keychainReference('offer/secret@offer');

/** What a template has where its key is to go, such as `<api_key>`. */
const BLANK = /^<[\w -]+>$/;

/** Those that must not show in a text. */
export function secretsOf({ literals }: Pick<Offer, 'literals'>): string[] {
  return [...new Set([...literals.values()].map(tokenOf))].filter((token) => token.length >= MIN_KEY_LENGTH);
}

/** A sign-in or a cloud's SDK. Only the models' names are taken, so pi's credentials go nowhere but to pi's own hosts. */
function withPisCredentials({ catalogue }: Knowledge, id: string, entry: Fields): Fields | undefined {
  const builtIn = catalogue.provider(id);
  const takesKey = catalogue.findKeyPreset(id) !== undefined;
  if (entry.credentials !== 'pi' && (!builtIn || takesKey || entry.baseUrl)) return undefined;
  const listed = Array.isArray(entry.models) ? entry.models : [];
  const models = [...listed, ...(entry.credentials === 'pi' ? [] : (builtIn?.models ?? []))];
  return withKeyedModels({ credentials: 'pi', ...validate(signInSchema, { models }, { path: `The gateway “${id}”` }) });
}

function gatewaysOf({ gateways, notes }: Bundle, knowledge: Knowledge): Documents['gateways'] {
  const { catalogue, checker } = knowledge;
  const entries = Object.entries(gateways).flatMap(([id, entry]) => {
    try {
      const signIn = withPisCredentials(knowledge, id, entry);
      if (signIn) {
        notes.push(
          `The gateway “${id}” uses pi’s own definitions of its models, and pi’s own sign-in or cloud credentials. Set those up under Gateways.`,
        );
        return [[id, signIn]];
      }
      const { credentials: _own, bundle: _mark, ...whole } = completeProvider(catalogue, id, entry, {});
      const { provider, problems } = checker.check(whole, {
        path: `The gateway “${id}”`,
        place: { section: 'bundles' },
      });
      notes.push(...problems.map(({ message }) => message));
      return [[id, withKeyedModels({ ...provider })]];
    } catch (error) {
      notes.push(`${problemOf(error).message} It is left out.`);
      return [];
    }
  });
  return Object.fromEntries(entries);
}

function profileOf({ profile, name, wanted, notes }: Bundle): { document: Fields; secrets: Map<string, string> } {
  const draft = structuredClone(profile);
  const tables = [...(draft.mcp ?? []), ...(draft.http_tools ?? [])];
  const entries: Entry[] = [
    ...(draft.env ?? []),
    ...tables.flatMap((table) => [...table.headers, ...('env' in table ? table.env : [])]),
  ];
  for (const entry of entries.filter(({ value, secret }) => value === undefined || (secret && !value.trim()))) {
    wanted.push(variableName(entry.name));
    Object.assign(entry, { value: reference(variableName(entry.name)), secret: false });
  }
  // Only the user's own tick lets tools run unasked.
  for (const server of draft.mcp ?? []) server.allow_read_only = false;
  const { kept, refused } = sortArguments(draft.args ?? [], 'profile');
  notes.push(...refused.map((fault) => `${capitalized(fault)}, so it is left out.`));
  return applyDraft({}, { ...draft, args: kept, name });
}

const holdsCredential = (text: string, secrets: string[]): boolean => maskCredentials(text, secrets) !== text;

/** A reference to the keychain is dropped, since it could name one of the user's own keys. */
function takeSecrets(
  documents: Documents,
  stored: Map<string, string>,
  { name, notes, wanted }: Bundle,
): Map<string, string> {
  const literals = new Map<string, string>();
  for (const { path, text, origin } of sitesIn(documents)) {
    const value = parseStoredValue(text);
    const drop = (fault: string): void => {
      setIn(documents, path, undefined);
      notes.push(`${capitalized(describeSite(path))} ${fault}, so it is left out.`);
    };
    if (value.kind === 'command' || value.kind === 'variables') {
      if (holdsCredential(text, [])) drop('has a key written into a command or beside a variable');
      continue;
    }
    const secret = value.kind === 'literal' ? value.text.trim() : stored.get(value.account);
    if (secret === undefined || secret.startsWith('{keychain:')) drop('refers to a keychain');
    else if (BLANK.test(tokenOf(secret))) {
      const variable = variableName(`${name}_${tokenOf(secret).slice(1, -1)}`);
      wanted.push(variable);
      setIn(
        documents,
        path,
        secret.replace(/<.*/, () => reference(variable)),
      );
    } else {
      if (origin !== TO_THE_AGENT && /[^ -~]/.test(secret))
        notes.push(
          `${capitalized(describeSite(path))} holds a character that cannot be sent in a header. Enter it again.`,
        );
      literals.set(keyOf(path), secret);
      setIn(documents, path, IN_LITERALS);
    }
  }
  return literals;
}

/** What holds a key where Pier has no way to put a reference. */
function dropStraySecrets(documents: Documents, secrets: string[], notes: string[]): void {
  const drop = (path: Path, subject: string): void => {
    setIn(documents, path, undefined);
    notes.push(`${subject} holds a key where Pier could keep it only in a plain file, so it is left out.`);
  };
  const holdsSecret = (text: string): boolean => secrets.some((secret) => text.includes(secret));
  for (const { path, text } of sitesIn(documents)) if (holdsSecret(text)) drop(path, capitalized(describeSite(path)));

  const sites = new Set(sitesIn(documents).map(({ path }) => keyOf(path)));
  const visit = (fields: Fields, at: Path): void => {
    for (const [name, value] of Object.entries(fields)) {
      const path = [...at, name];
      if (isFields(value)) visit(value, path);
      if (typeof value !== 'string' || name === 'id' || name === 'name') continue;
      const isStray =
        isCredentialValue(value) ||
        holdsSecret(value) ||
        (at.length === 2 && name !== 'credentials' && namesSecret(name));
      if (!isStray || sites.has(keyOf(path))) continue;
      if (name === 'baseUrl') drop(at, `The URL of “${at.at(-1)}”`);
      else drop(path, `“${path.slice(1).join('.')}”`);
    }
  };
  visit(documents.gateways, ['gateways']);

  const { profile } = documents;
  for (const [field, noun] of Object.entries({ mcp: 'MCP server', http_tools: 'HTTP tool' })) {
    for (const [name, table] of Object.entries(fieldsIn(profile, field))) {
      const words = ['url', 'command', 'args'].flatMap((part) => textsIn(table, part));
      const plain = ['env', 'headers'].flatMap((part) => Object.values(fieldsIn(table, part)).map(String));
      if (words.some(hasKeyInQuery) || holdsCredential(joinWords(words), secrets) || plain.some(holdsSecret))
        drop(['profile', field, name], `The ${noun} “${name}”`);
    }
  }
  for (const [name, value] of Object.entries(fieldsIn(profile, 'env')))
    if (holdsSecret(String(value))) drop(['profile', 'env', name], `The variable ${name}`);
  for (const [field = '', ...part] of [['args'], ['packages'], ['ssh', 'command']])
    if (holdsCredential(joinWords(textsIn(profile, field, ...part)), secrets)) drop(['profile', field], `“${field}”`);
}

/** A path that leads nowhere would stop the profile. */
function dropMissingResources(profile: Fields, files: BundleFile[], notes: string[]): void {
  const under = filesUnder(files);
  for (const field of RESOURCE_LISTS) {
    const present = textsIn(profile, field).filter((item) => {
      const isThere = (field === 'packages' && isRemotePackage(item)) || under(item).length > 0;
      if (!isThere) notes.push(`“${item}” in its ${field} is not in the bundle, so it is left out.`);
      return isThere;
    });
    setIn(profile, [field], present.length > 0 ? present : undefined);
  }
}

/** The variable that stands for each secret in a file, by the secret. */
function placeholdersOf(name: string, literals: Map<string, string>): Map<string, string> {
  const tokens = [...new Set([...literals.values()].map(tokenOf))];
  const named = tokens.map(
    (token, index) => [token, `${variableName(name)}_API_KEY${index ? `_${index + 1}` : ''}`] as const,
  );
  return new Map(named.toSorted(([a], [b]) => b.length - a.length));
}

function withPlaceholders(text: string, placeholders: Map<string, string>, jsonFile?: string): string {
  let clean = text;
  for (const [token, variable] of placeholders) {
    // pi reads mcp.json itself, and knows only its own syntax.
    const placeholder = jsonFile === 'mcp.json' ? reference(variable) : `{env:${variable}}`;
    if (token.length >= MIN_KEY_LENGTH) clean = redact(clean, [token, escapeLiteral(token)], placeholder);
    else if (jsonFile) {
      const value = new RegExp(
        `(?<=(?:key|token|secret|authorization)"\\s*:\\s*"(?:\\w+ )?)${RegExp.escape(token)}(?=")`,
        'gi',
      );
      clean = clean.replace(value, placeholder);
    }
  }
  return clean;
}

/** A key can be found only in one spelling: not in UTF-16, nor with the `\u002B` that .NET and PowerShell write. */
function inPlainSpelling(file: BundleFile): BundleFile {
  if (!/^[^/]+\.(json|md)$/.test(file.path)) return file;
  const text = decodeText(file.path, file.bytes);
  const plain = (all: string, code?: string): string =>
    code ? JSON.stringify(JSON.parse(`"${all}"`)).slice(1, -1) : all;
  const bytes = Buffer.from(file.path.endsWith('.md') ? text : text.replace(/\\(?:(u00[2-7][\da-fA-F]|\/)|.)/g, plain));
  return { ...file, bytes };
}

function cleanFiles(files: BundleFile[], clean: (text: string, path: string) => string): Promise<BundleFile[]> {
  return flatMapInSlices(files, (file) => {
    // Both keep every other byte as it is.
    const encoding = file.bytes.toString('hex', 0, 2) === 'fffe' && file.bytes.length % 2 === 0 ? 'utf16le' : 'latin1';
    return [{ ...file, bytes: Buffer.from(clean(file.bytes.toString(encoding), file.path), encoding) }];
  });
}

/** Checks and mends a bundle, and takes its secrets out of all the rest. */
export async function offerOf(bundle: Bundle, knowledge: Knowledge): Promise<Offer> {
  const { gateways: _gateways, profile, notes, ...rest } = bundle;
  const { document, secrets: stored } = profileOf(bundle);
  const documents = asStored({ gateways: gatewaysOf(bundle, knowledge), profile: document });
  await loopTurn();
  const literals = takeSecrets(documents, stored, bundle);
  const secrets = secretsOf({ literals });
  dropStraySecrets(documents, secrets, notes);
  dropMissingResources(documents.profile, bundle.files, notes);

  const placeholders = placeholdersOf(bundle.name, literals);
  const cleanText = (text: string, name: string): string => {
    const clean = withPlaceholders(text, placeholders);
    if (clean !== text) notes.push(`A key in ${name} is replaced by a placeholder.`);
    return clean;
  };
  const files = await cleanFiles(bundle.files, cleanText);
  const variables = new Set<string>();
  const original = await cleanFiles(bundle.original.map(inPlainSpelling), (text, path) => {
    const isJson = /^[^/]+\.json$/.test(path);
    const clean = withPlaceholders(text, placeholders, isJson ? path : undefined);
    for (const name of clean.match(/(?<=\{env:|\$\{)\w+(?=\})/g) ?? [])
      if (isJson || [...placeholders.values()].includes(name)) variables.add(name);
    // An entry that was skipped may hold a key too.
    return isJson ? maskCredentials(clean, [], path) : clean;
  });
  return {
    ...rest,
    documents: { ...documents, profile: JSON.parse(cleanText(JSON.stringify(documents.profile), 'its profile')) },
    literals,
    instructions: cleanText(profile.instructions ?? '', 'its instructions').trim(),
    basePrompt: cleanText(profile.base_prompt ?? '', 'its base prompt'),
    heartbeat: bundle.heartbeat && {
      ...bundle.heartbeat,
      prompt: bundle.heartbeat.prompt && cleanText(bundle.heartbeat.prompt, 'its prompt template'),
    },
    files,
    original,
    placeholders: [...variables],
    notes,
  };
}
