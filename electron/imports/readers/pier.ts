import { type Fields, fieldsOf, isFields } from '../../../shared/fields.ts';
import { profileDraftSchema } from '../../../shared/profile.ts';
import { refuseNewerFormat } from '../../home/files.ts';
import { mapStrings } from '../../platform/map-strings.ts';
import { sortArguments } from '../../profiles/pi-arguments.ts';
import { type Profile, parseProfile } from '../../profiles/profile-file.ts';
import { parseToml } from '../../profiles/toml.ts';
import { entriesOf, serverOf } from '../../user-pi/holdings.ts';
import { type Bundle, ENTRY_TABLES, MANIFEST, RESOURCE_LISTS } from '../bundle.ts';
import { countValues, plainCopy } from './documents.ts';
import { LIMITS, refusal, requireCount, requireSize } from './limits.ts';
import { addGateways } from './models.ts';
import { jsonOrNote, readPromptFiles } from './pi-folder.ts';
import { type Reading, setField, validName } from './reading.ts';
import { carryResources, keepFiles } from './resources.ts';
import type { Tree } from './tree.ts';
import { fromPiSyntax, PLACEHOLDER } from './values.ts';

const PROFILE = 'profile.toml';

type Field = keyof Bundle['profile'];

/** In an export, each placeholder stands for a secret that was taken out. */
function wanting({ wanted }: Bundle): (text: string) => string {
  return (text) => {
    for (const [, name = ''] of text.matchAll(PLACEHOLDER)) wanted.push(name);
    return fromPiSyntax(text);
  };
}

async function readGateways(reading: Reading, tree: Tree): Promise<void> {
  const names = (await tree.kindOf('gateways')) === 'folder' ? [...(await tree.list('gateways')).keys()] : [];
  requireCount('gateways', names.length, LIMITS.gateways);
  const providers: [string, Fields][] = [];
  for (const name of names.filter((name) => name.endsWith('.json'))) {
    const document = await jsonOrNote(reading.bundle, tree, `gateways/${name}`);
    refuseNewerFormat(`gateways/${name}`, document?.format);
    if (document) providers.push([name.slice(0, -'.json'.length), document]);
  }
  await addGateways(reading, 'gateways', Object.fromEntries(providers), wanting(reading.bundle));
}

/** A file has tables by name where a draft has lists. */
function asDraft(bundle: Bundle, field: Field, value: unknown): unknown {
  if (field === 'env') return entriesOf(value);
  if (!isFields(value) || !profileDraftSchema.shape[field].safeParse([]).success) return value;
  requireCount(`entries in “${field}”`, Object.keys(value).length, LIMITS.servers);
  return Object.entries(value).flatMap(([name, table]): unknown[] => {
    if (field === 'mcp') return serverOf(name, fieldsOf(table), bundle.notes);
    const fields = Object.entries(fieldsOf(table)).map(([key, inner]) => [
      key,
      ENTRY_TABLES.includes(key) ? entriesOf(inner) : inner,
    ]);
    return [{ ...Object.fromEntries(fields), name }];
  });
}

/** Any field may name a file beside profile.toml, and an extension may import any other. */
async function keepNamedFiles(bundle: Bundle, tree: Tree, document: Fields): Promise<void> {
  const named = new Set<string | undefined>();
  mapStrings(document, (text) => {
    named.add(/[./]/.test(text) ? /^(?:\.[\\/])*([^\\/]*)/.exec(text)?.[1] : undefined);
    return text;
  });
  for (const name of (await tree.list()).keys())
    if (named.has(name) || bundle.profile.extensions?.length) await keepFiles(bundle, tree, name);
}

/** A field at fault refuses the whole, since a profile that came without its guard or its sandbox would be looser. */
async function readProfile(bundle: Bundle, tree: Tree): Promise<void> {
  const text = await tree.text(PROFILE);
  if (text === undefined) throw refusal(`This export has no ${PROFILE}.`, 'Export the profile again.');
  requireSize(PROFILE, text.length, LIMITS.profileBytes);
  requireCount(`lines in ${PROFILE}`, text.split('\n').length, LIMITS.profileLines);
  const document = plainCopy(PROFILE, parseToml(PROFILE, text, { section: 'bundles' })) as Fields;
  requireCount(`fields in ${PROFILE}`, Object.keys(document).length, LIMITS.profileFields);
  requireCount(`values in ${PROFILE}`, countValues(document), LIMITS.profileValues);
  const { flaws = [], name: _name, ...parsed } = parseProfile(bundle.name, PROFILE, text);
  bundle.notes.push(...flaws.map(({ message }) => `${message} It has no effect.`));

  const want = wanting(bundle);
  const profile = mapStrings(parsed, (value, path) =>
    ENTRY_TABLES.includes(String(path.at(-2))) ? want(value) : value,
  );
  profile.args = sortArguments(profile.args, 'profile').kept;
  for (const [field, value] of Object.entries(profile) as [Field & keyof Profile, unknown][]) {
    if (!Object.hasOwn(document, field) || value === '') continue;
    const list = RESOURCE_LISTS.find((name) => name === field);
    const draft = list
      ? await carryResources(bundle, tree, { file: PROFILE, list, written: profile[list] })
      : asDraft(bundle, field, value);
    setField(bundle, field, draft, `${PROFILE}: “${field}”`);
  }
  await keepNamedFiles(bundle, tree, document);
}

/** Pier's own export. */
export async function readExport(reading: Reading, tree: Tree): Promise<void> {
  const { bundle } = reading;
  const { format, name } = (await tree.json(MANIFEST)) ?? {};
  if (typeof format !== 'number') throw refusal(`${MANIFEST}: “format” must be a number.`, 'Export the profile again.');
  refuseNewerFormat(MANIFEST, format);
  bundle.kind = 'pier';
  bundle.name = profileDraftSchema.shape.name.safeParse(name).data ?? validName(name, 'imported');
  await readGateways(reading, tree);
  await readProfile(bundle, tree);
  await readPromptFiles(bundle, tree);
  bundle.files = [...tree.kept.values()];
}
