// pi bends a call's arguments to fit the schema, so that 2.5 becomes the integer 2, and null the text "null" or 0.
import type * as Ai from '@earendil-works/pi-ai';
import { holdsRoundedNumber } from '../http-tools/protocol.ts';
import { modelLibrary } from './host.ts';
import type { ServedTool } from './protocol.ts';

function isObject(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null;
}

/** "3" for 3, one item for a list of it, and null for a field that is left out all keep their meaning. */
function changes(written: unknown, bent: unknown, field: string): string[] {
  if (Array.isArray(bent) && written !== null && !Array.isArray(written)) return changes([written], bent, field);
  if (isObject(written) && isObject(bent))
    return Object.keys(written).flatMap((key) => changes(written[key], bent[key], field ? `${field}.${key}` : key));
  if (holdsRoundedNumber(bent)) return [`${field}: the number is too large to send exactly`];
  const textOf = (value: unknown): string => (typeof value === 'string' ? value : JSON.stringify(value));
  const isSame = written === null ? bent === null || bent === undefined : textOf(written) === textOf(bent);
  return isSame ? [] : [`${field}: ${JSON.stringify(written)} does not fit its type`];
}

/** A tool's `prepareArguments`, which fails such a call before the user is asked about it. */
export async function exactArguments(tool: ServedTool): Promise<(written: unknown) => unknown> {
  const { validateToolArguments } = await modelLibrary();
  return (written) => {
    const call = { type: 'toolCall', id: '', name: tool.name, arguments: written } as Ai.ToolCall;
    const faults = changes(written, validateToolArguments(tool as Ai.Tool, call), '');
    if (faults.length > 0) throw new Error([`Validation failed for tool "${tool.name}":`, ...faults].join('\n  - '));
    return written;
  };
}
