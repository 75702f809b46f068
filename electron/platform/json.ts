import { type Fields, isFields } from '../../shared/fields.ts';

export function tryParseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

/** The object that the text holds, if it is JSON and that is what it holds. */
export function tryParseObject(text: string): Fields | undefined {
  return [tryParseJson(text)].find(isFields);
}
