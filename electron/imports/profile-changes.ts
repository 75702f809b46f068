import { isDeepStrictEqual } from 'node:util';
import type { ProfileChange } from '../../shared/bundle.ts';
import { isFields } from '../../shared/fields.ts';
import { capitalized, counted, firstFew } from '../../shared/text.ts';
import { parseStoredValue } from '../secrets/references.ts';
import { fieldsIn, textsIn, valueIn } from './document-paths.ts';
import { differences } from './merge.ts';
import type { MergedProfile } from './profile-merge.ts';

const LABELS: Record<string, string> = {
  cycle_models: 'Cycling list',
  fallback_models: 'Fallback models',
  timeout_seconds: 'Time limit in seconds',
  grace_seconds: 'Seconds to stop',
  cwd: 'Folder',
  ssh: 'Host',
  mcp: 'MCP server',
  http_tools: 'HTTP tool',
  env: 'Variable',
};
const TEXTS = { instructions: 'Instructions', base_prompt: 'Base prompt' };
const MAX_LISTED = 8;

const labelOf = (field: string): string => LABELS[field] ?? capitalized(field.replaceAll('_', ' '));

function inWords(value: unknown): string {
  if (value === undefined) return 'None';
  if (isFields(value)) return inWords(Object.entries(value).map(([name, part]) => `${name}: ${inWords(part)}`));
  if (!Array.isArray(value)) return String(value);
  const words = value.map((item) => inWords(item?.name ?? item));
  return firstFew(words, MAX_LISTED) || 'None';
}

/** No value of a header or a variable is shown, and a new secret is left to the list of secrets. */
function tableChanges(field: string, before: unknown, after: unknown): ProfileChange[] {
  const changes = differences(fieldsIn(before), fieldsIn(after));
  return [...Map.groupBy(changes, ([[name = '']]) => name)].flatMap(([name, own]): ProfileChange[] => {
    const [old, now] = [before, after].map((side) => {
      if (fieldsIn(side)[name] === undefined) return undefined;
      const [place] = [...textsIn(side, name, 'url'), ...textsIn(side, name, 'command')];
      const unasked = valueIn(side, [name, 'allow_read_only']) ? ', whose read-only tools run unasked' : '';
      return (place ? `${name} (${place})` : name) + unasked;
    });
    if (old !== now) return [{ label: labelOf(field), value: now ?? 'None', before: old }];
    const parts = own
      .filter(([, value]) => parseStoredValue(String(value)).kind !== 'keychain')
      .map(([[, ...path]]) => path.join('.') || 'its value');
    return parts.length > 0 ? [{ label: labelOf(field), value: `${now}, with a change to ${inWords(parts)}` }] : [];
  });
}

/** What a profile gets, as the review lists it. */
export function profileChanges({ text, ours, document, texts, share, fileCount }: MergedProfile): ProfileChange[] {
  const before = text === undefined ? { format: ours.format } : ours;
  const fields = Object.keys({ model: 0, ...document, ...before }).flatMap((field): ProfileChange[] => {
    const [old, now] = [fieldsIn(before)[field], document[field]];
    if (isDeepStrictEqual(old, now)) return [];
    if (['mcp', 'http_tools', 'env'].includes(field)) return tableChanges(field, old, now);
    const value = isFields(now) && Object.keys(now).length === 0 ? 'On' : inWords(now);
    return [{ label: labelOf(field), value, before: old === undefined ? undefined : inWords(old) }];
  });
  const prose = (['instructions', 'base_prompt'] as const).flatMap((kind) => {
    const { before: old, after } = texts[kind];
    if (old === after) return [];
    const words = kind === 'instructions' ? share.instructions : after;
    const use = kind === 'instructions' ? 'added to pi’s prompt' : 'in place of pi’s prompt';
    const value = words ? `${counted(words.trim().split('\n').length, 'line')}, ${use}` : 'None';
    return { label: TEXTS[kind], value, text: words || undefined };
  });
  return [...fields, ...prose, ...(fileCount > 0 ? [{ label: 'Files', value: counted(fileCount, 'file') }] : [])];
}
