import { type Fields, isFields } from '../../../shared/fields.ts';
import { URL_PLACEHOLDER } from '../../../shared/gateway-url.ts';
import { originOf } from '../../../shared/links.ts';
import type { Reading } from './reading.ts';
import { reference } from './values.ts';

/**
 * For one of its own providers, pi takes from the environment what the entry leaves open: the key, and any part of the
 * address in braces. Here the key is asked for, and that part is marked for the user to fill in.
 */
export function withOpenParts({ bundle, catalogue }: Reading, origin: string, id: string, entry: Fields): Fields {
  const preset = catalogue.provider(id) && catalogue.findKeyPreset(id);
  if (!preset || 'credentials' in entry) return entry;
  const baseUrl = String(entry.baseUrl ?? preset.endpoint.baseUrl);
  // A made-up host could be anyone's.
  if (originOf(baseUrl) !== originOf(preset.endpoint.baseUrl) || !/^[^{]+$/.test(originOf(baseUrl))) return entry;

  const mark = (url: string): string =>
    url.replace(URL_PLACEHOLDER, (_all, name) => {
      bundle.notes.push(`${origin} needs your ${name}. Put it in place of YOUR_${name} in its URL, under Gateways.`);
      return `YOUR_${name}`;
    });
  const opened = { ...entry };
  if (mark(baseUrl) !== baseUrl) opened.baseUrl = mark(baseUrl);
  // A model that repeats the address must follow it when it is filled in.
  if (opened.baseUrl !== entry.baseUrl && Array.isArray(entry.models))
    opened.models = entry.models.map((model) => {
      if (!isFields(model) || model.baseUrl !== baseUrl) return model;
      const { baseUrl: _same, ...rest } = model;
      return rest;
    });

  const [variable] = preset.keyVariables.toSorted((a, b) => Number(b.endsWith('_KEY')) - Number(a.endsWith('_KEY')));
  if (variable && entry.apiKey === undefined && !entry.headers) {
    opened.apiKey = reference(variable);
    bundle.wanted.push(variable);
  }
  return opened;
}
