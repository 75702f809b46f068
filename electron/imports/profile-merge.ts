import { isDeepStrictEqual } from 'node:util';
import type { Fields } from '../../shared/fields.ts';
import { isRemotePackage } from '../../shared/packages.ts';
import { serverKey } from '../../shared/profile.ts';
import { FORMAT, readText } from '../home/files.ts';
import type { Home } from '../home/home.ts';
import { breathe } from '../platform/breathe.ts';
import { type Profile, parseProfile } from '../profiles/profile-file.ts';
import { parseToml, patchToml } from '../profiles/toml.ts';
import { mergeSchedule } from '../schedules/imported.ts';
import { type Bundle, MODEL_LISTS, RESOURCE_LISTS } from './bundle.ts';
import { asStored, fieldsIn, keyOf, type Path, setIn, textsIn, valueIn } from './document-paths.ts';
import { differences, merge } from './merge.ts';
import { tidyPath } from './pieces.ts';
import { type MergedFiles, mergeFiles } from './profile-files.ts';
import { mergeBasePrompt, mergeInstructions } from './profile-texts.ts';
import type { Share } from './records.ts';
import type { SettledCode } from './settle-code.ts';
import { profileSites, unpairedNote, unpairSecrets } from './sites.ts';
import type { Write } from './transaction.ts';

const SETS: string[] = [...RESOURCE_LISTS, ...MODEL_LISTS, 'gateways', 'allow', 'pass_env', 'actions', 'receipt_tools'];
const TABLES = { mcp: 'an MCP server', http_tools: 'an HTTP tool', env: 'a variable' };
const NEW_PROFILE = `format = ${FORMAT}\npermissions = "ask"\n`;

/** A profile that an import goes into. */
export interface TargetProfile {
  name: string;
  /** Missing for a new one. */
  text?: string;
  ours: Fields;
  share: Share;
  /** The bundle has put nothing into it yet. */
  isJoining: boolean;
}

export function readTarget(home: Home, name: string, share: Share | undefined, folder = ''): TargetProfile {
  const path = home.profileFile(name);
  const text = readText(path);
  const ours = asStored(parseToml(path, text ?? NEW_PROFILE, { section: 'profiles', id: name }));
  const nothing = { base: {}, displaced: {}, instructions: '', basePrompt: '', files: {} };
  return {
    name,
    text,
    ours,
    isJoining: !share,
    share: share ?? { format: FORMAT, isCreated: !text, folder, ...nothing },
  };
}

/** What the bundle has for every profile. */
export interface Contribution extends Pick<SettledCode, 'files' | 'frozen' | 'untouched'> {
  profile: Fields;
  instructions: string;
  basePrompt: string;
  heartbeat?: Bundle['heartbeat'];
  /** The bundle's gateways, by their ids in Pier. */
  gateways: string[];
  isChosen(key: string): boolean;
  /** Whether a model is there once the import is done. */
  hasModel(model: string): boolean;
  /** For a profile that is left without one, best first. */
  spareModels: string[];
}

export interface MergedProfile extends TargetProfile, Pick<MergedFiles, 'edited' | 'notes'> {
  document: Fields;
  profile: Profile;
  /** The bundle's own part of it. */
  theirs: Fields;
  texts: Record<'instructions' | 'base_prompt', { before: string; after: string }>;
  writes: Write[];
  fileCount: number;
}

/** The bundle's document as this profile is to get it, which never takes over an entry of the user's own. */
function fitTo({ name, ours, share }: TargetProfile, given: Contribution, notes: string[]): Fields {
  const { base, folder, isCreated } = share;
  const theirs = structuredClone(given.profile);
  for (const key of given.untouched) {
    const [, field = '', part] = JSON.parse(key) as Path;
    if (!part && theirs[field] === undefined) setIn(theirs, [field], base[field]);
  }
  for (const field of RESOURCE_LISTS.filter((list) => theirs[list])) {
    theirs[field] = textsIn(theirs, field).map((item) => (isRemotePackage(item) ? item : tidyPath(folder + item)));
  }
  if (!isCreated) setIn(theirs, ['gateways'], ours.gateways && given.gateways.length > 0 ? given.gateways : undefined);
  if (isCreated) theirs.model ??= [...textsIn(base, 'model'), ...given.spareModels].find(given.hasModel);

  for (const [field, noun] of Object.entries(TABLES)) {
    for (const entry of Object.keys(fieldsIn(theirs, field))) {
      if (valueIn(ours, [field, entry]) === undefined && !hasTwin(ours, field, entry)) continue;
      if (valueIn(base, [field, entry]) !== undefined) continue;
      setIn(theirs, [field, entry], undefined);
      notes.push(`The profile “${name}” already has ${noun} “${entry}”, which stays. The bundle’s is left out.`);
    }
  }
  for (const field of SETS.filter((list) => Array.isArray(theirs[list]))) {
    const has = (side: Fields, item: unknown): boolean =>
      [side[field]].flat().some((other) => isDeepStrictEqual(other, item));
    theirs[field] = (theirs[field] as unknown[]).filter((item) => has(base, item) || !has(ours, item));
  }
  return asStored(theirs);
}

function hasTwin(ours: Fields, field: string, entry: string): boolean {
  return field === 'mcp' && Object.keys(fieldsIn(ours, field)).some((name) => serverKey(name) === serverKey(entry));
}

function dropGoneModels(
  document: Fields,
  { name, ours }: TargetProfile,
  theirs: Fields,
  given: Contribution,
  notes: string[],
): void {
  const isGone = (model: string): boolean =>
    given.gateways.some((id) => model.startsWith(`${id}/`)) && !given.hasModel(model);
  if (textsIn(document, 'model').some(isGone))
    document.model = [...textsIn(theirs, 'model'), ...given.spareModels].find(given.hasModel);
  if (textsIn(ours, 'model').some(isGone))
    notes.push(
      `The model ${ours.model} has gone, so the profile “${name}” now uses ${document.model ?? 'pi’s default'}.`,
    );
  for (const list of MODEL_LISTS) document[list] &&= textsIn(document, list).filter((model) => !isGone(model));
  for (const model of Object.keys(fieldsIn(document, 'thinking_levels')).filter(isGone))
    setIn(document, ['thinking_levels', model], undefined);
}

function mergeDocument(target: TargetProfile, theirs: Fields, given: Contribution, notes: string[]): Fields {
  const { name, ours, share, isJoining } = target;
  // So that a table which one side lacks is merged entry by entry too.
  const tables = Object.fromEntries([...Object.keys(TABLES), 'thinking_levels'].map((field) => [field, {}]));
  const yields = (path: Path): boolean => {
    if (isJoining || given.isChosen(keyOf(['profile', ...path]))) return true;
    if (`${path}` !== 'model' || given.hasModel(String(ours.model)))
      notes.push(`Your own “${path.join('.')}” in the profile “${name}” stays.`);
    return false;
  };
  const isSet = ([field = '', part]: Path): boolean => !part && SETS.includes(field);
  const [base, own, offered] = [share.base, ours, theirs].map((side) => ({ ...tables, ...side }));
  const document = asStored(merge(base, own, offered, { isSet, yields }) as Fields);

  notes.push(...unpairSecrets(profileSites, document, ours, theirs).map((site) => unpairedNote(['profile'], site)));
  dropGoneModels(document, target, theirs, given, notes);
  for (const field of [...Object.keys(tables), ...SETS.filter((list) => list !== 'gateways')]) {
    const isEmpty = Object.keys(document[field] ?? {}).length === 0;
    if (isEmpty && !isDeepStrictEqual(document[field], ours[field])) delete document[field];
  }
  // With no list, a profile may use every gateway.
  if (ours.gateways && !share.isCreated) document.gateways ??= [];
  document.permissions ??= ours.permissions && 'ask';
  return asStored(document);
}

/** A profile's files after an import. Nothing is written yet. */
export async function mergeProfile(home: Home, target: TargetProfile, given: Contribution): Promise<MergedProfile> {
  const { name, ours, share } = target;
  await breathe();
  const notes: string[] = [];
  const theirs = fitTo(target, given, notes);
  const document = mergeDocument(target, { ...share.displaced, ...theirs }, given, notes);
  const isSame = target.text !== undefined && differences(ours, document).length === 0;
  await breathe();
  const text = isSame ? (target.text ?? '') : patchToml(target.text ?? NEW_PROFILE, document);
  await breathe();
  const profile = parseProfile(name, home.profileFile(name), text);

  const [ownInstructions = '', ownBase = ''] = (['instructions', 'base_prompt'] as const).map((kind) =>
    readText(home.instructionsFile(name, kind)),
  );
  const instructions = mergeInstructions(share.instructions, ownInstructions, given.instructions);
  const basePrompt = mergeBasePrompt(share.basePrompt, ownBase, given.basePrompt);
  if (instructions.base && instructions.base !== given.instructions)
    notes.push(`You have edited the bundle’s instructions in the profile “${name}”, so they stay as they are.`);
  if (basePrompt !== given.basePrompt && given.basePrompt !== share.basePrompt)
    notes.push(`Your own base prompt in the profile “${name}” stays.`);
  const texts = {
    instructions: { before: ownInstructions, after: instructions.text },
    base_prompt: { before: ownBase, after: basePrompt },
  };

  const files = await mergeFiles(home.profileFolder(name), share, given);
  const schedule = mergeSchedule(home, name, share.schedule, given.heartbeat);
  const isDisplaced = (field: string): boolean =>
    !share.isCreated && !(field in share.base) && field in theirs && field in ours && !SETS.includes(field);
  const displaced = Object.entries(ours).filter(([field]) => isDisplaced(field) && !(field in TABLES));
  return {
    ...target,
    share: {
      ...share,
      base: { ...share.displaced, ...theirs },
      displaced: { ...Object.fromEntries(displaced), ...share.displaced },
      instructions: instructions.base,
      basePrompt: ownBase === given.basePrompt && !share.basePrompt ? '' : given.basePrompt,
      files: files.digests,
      schedule: schedule.share,
    },
    document,
    profile,
    theirs,
    texts,
    edited: files.edited,
    fileCount: files.writes.length,
    notes: [...notes, ...files.notes, ...schedule.notes],
    writes: [
      ...files.writes,
      ...schedule.writes,
      ...(['instructions', 'base_prompt'] as const).flatMap((kind) => {
        const { before, after } = texts[kind];
        return before === after
          ? []
          : { path: home.instructionsFile(name, kind), content: after.trim() ? after : undefined };
      }),
      ...(isSame ? [] : [{ path: home.profileFile(name), content: text, expected: target.text ?? null }]),
    ],
  };
}
