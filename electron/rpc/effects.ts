import type { Effect } from '../../shared/events.ts';
import type { Receipt } from '../../shared/receipts.ts';
import { isProposalTool } from '../../shared/receipts.ts';
import { tryParseObject } from '../platform/json.ts';
import { type Content, outputOf } from './content.ts';

/** The kind of session entry that keeps an effect, since the profile's receipt tools may be others by the time it is read. */
export const EFFECT_ENTRY = 'pier.effect';

interface ToolEnd {
  toolName: string;
  isError: boolean;
  result?: { content?: Content; details?: { proposal?: unknown; target?: unknown } };
}

export function receiptOf(tool: string, output: string): Receipt {
  const receipt = tryParseObject(output)?.receipt;
  return typeof receipt === 'string' && receipt.trim()
    ? { tool, text: receipt.trim(), output }
    : { tool, text: output.trim() };
}

/** What a `tool_execution_end` stands for. Pier shows it live, and the companion writes the same to the session. */
export function effectOf({ toolName: tool, isError, result }: ToolEnd, receiptTools: string[]): Effect | undefined {
  if (isError) return undefined;
  const { proposal, target } = result?.details ?? {};
  if (isProposalTool(tool) && typeof proposal === 'string' && typeof target === 'string')
    return { type: 'proposal', id: proposal, target };
  return receiptTools.includes(tool) ? { type: 'receipt', ...receiptOf(tool, outputOf(result?.content)) } : undefined;
}

export function storedEffect(entry: { type: string; customType?: string; data?: unknown }): Effect | undefined {
  if (entry.type !== 'custom' || entry.customType !== EFFECT_ENTRY) return undefined;
  const { type, id, target, tool, text, output } = (entry.data ?? {}) as Record<string, unknown>;
  if (type === 'proposal') return { type, id: String(id), target: String(target) };
  if (type !== 'receipt') return undefined;
  return { type, tool: String(tool), text: String(text), ...(typeof output === 'string' && { output }) };
}
