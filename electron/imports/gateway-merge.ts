import { isDeepStrictEqual } from 'node:util';
import type { ReviewedGateway } from '../../shared/bundle.ts';
import { type Fields, isFields } from '../../shared/fields.ts';
import { originOf } from '../../shared/links.ts';
import type { Change } from '../gateways/gateway-edit.ts';
import { EMPTY_DOCUMENT, editDocument, editList, parseDocument } from '../home/jsonc.ts';
import { asStored, fieldsIn, keyOf, type Path, textsIn } from './document-paths.ts';
import { differences, merge } from './merge.ts';
import { gatewaySites, modelIds, modelKey, unpairedNote, unpairSecrets, withKeyedModels } from './sites.ts';

/** Each edit in place parses the file again. Past this many, changed models are written anew, without their comments. */
const MAX_EDITS_IN_PLACE = 20;

export interface GatewayInput {
  bundle: string;
  /** In the bundle, and in Pier. */
  offeredId: string;
  id: string;
  path: string;
  text?: string;
  base?: Fields;
  theirs: Fields;
  /** Whether the user has just given or ticked the value at this key. */
  isChosen(key: string): boolean;
}

export interface MergedGateway {
  text: string;
  document: Fields;
  review: ReviewedGateway;
  notes: string[];
}

function rewrite(text: string, written: Fields, ours: Fields, merged: Fields): string {
  const changes = differences(ours, merged);
  const inModels = changes.filter(([[field, , part]]) => field === 'models' && part !== undefined);
  const inPlace = inModels.length <= MAX_EDITS_IN_PLACE ? inModels : [];
  const places = (Array.isArray(written.models) ? written.models : []).map((model) => modelKey(model?.id));
  const edited = editDocument(text, [
    ...changes.filter(([[field]]) => field !== 'models'),
    ...inPlace.map(([[, key = '', ...rest], value]): Change => [['models', places.lastIndexOf(key), ...rest], value]),
  ]);

  const [before, after] = [fieldsIn(ours, 'models'), fieldsIn(merged, 'models')];
  const stays = (key: string): boolean =>
    key in before && key in after && (inPlace === inModels || isDeepStrictEqual(before[key], after[key]));
  const added = Object.keys(after).filter((key) => !stays(key));
  if (added.length === 0 && Object.keys(before).every(stays)) return edited;
  const keep = (entry: unknown): boolean =>
    !isFields(entry) || typeof entry.id !== 'string' || stays(modelKey(entry.id));
  return editList(
    edited,
    'models',
    keep,
    added.map((key) => after[key]),
  );
}

/** A gateway's file after an import. The user's edits stay, comments included, but a model that has gone goes. */
export function mergeGateway({
  bundle,
  offeredId,
  id,
  path,
  text,
  base,
  theirs,
  isChosen,
}: GatewayInput): MergedGateway {
  const notes: string[] = [];
  const written = asStored(parseDocument(path, text ?? EMPTY_DOCUMENT));
  const ours = withKeyedModels(written);
  const yields = (field: Path, own: unknown, offered: unknown): boolean => {
    const isModel = field[0] === 'models' && field.length === 2;
    if (isChosen(keyOf(['gateways', offeredId, ...field])) || (isModel && offered === undefined)) return true;
    if (!isModel || own) notes.push(`Your own “${field.join('.').replace('.#', '.')}” in the gateway “${id}” stays.`);
    return false;
  };
  const merged = asStored(
    text === undefined ? { ...written, bundle, ...theirs } : (merge(base, ours, theirs, { yields }) as Fields),
  );
  notes.push(...unpairSecrets(gatewaySites, merged, ours, theirs).map((site) => unpairedNote(['gateways', id], site)));

  const [before, after] = [modelIds(ours), modelIds(merged)];
  const beyond = (these: string[], those: string[]): string[] =>
    text === undefined ? [] : [...new Set(these).difference(new Set(those))];
  const review: ReviewedGateway = {
    id,
    renamedFrom: id === offeredId ? undefined : offeredId,
    change: text === undefined ? 'new' : isDeepStrictEqual(ours, merged) ? 'same' : 'changed',
    baseUrl: String(merged.baseUrl ?? ''),
    models: after.map((model) => ({ id: model })),
    added: beyond(after, before),
    removed: beyond(before, after),
  };
  if (text !== undefined && ours.baseUrl !== merged.baseUrl)
    notes.push(`The gateway “${id}” moves from ${ours.baseUrl} to ${merged.baseUrl}.`);
  const elsewhere = Object.values(fieldsIn(merged, 'models')).flatMap((model) =>
    textsIn(model, 'baseUrl').map(originOf),
  );
  for (const origin of new Set(elsewhere).difference(new Set([originOf(merged.baseUrl)])))
    notes.push(
      `Some models of the gateway “${id}” are at ${origin}, which gets their prompts but none of the gateway’s keys.`,
    );
  // A new file is written in one go, however many fields it has.
  const start = text ?? `${JSON.stringify({ ...merged, models: [] }, null, 2)}\n`;
  return {
    text: rewrite(start, written, text ? ours : { ...merged, models: {} }, merged),
    document: merged,
    review,
    notes,
  };
}
