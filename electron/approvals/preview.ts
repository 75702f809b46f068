// pi's package does not export its matching, which forgives quotes, dashes and spaces. A copy of it would drift.
import {
  applyEditsToNormalizedContent,
  type Edit,
  normalizeToLF,
} from '../../node_modules/@earendil-works/pi-coding-agent/dist/core/tools/edit-diff.js';
import type { Preview } from '../../shared/approval.ts';
import { messageOf } from '../../shared/problem.ts';
import { type GateRequest, WRITING_TOOLS } from '../companion/protocol.ts';
import type { Bounds } from './decision.ts';
import { hunksBetween, patchOf } from './patch.ts';
import { count, lookWithin, MAX_BYTES, type Present } from './present.ts';

/** pi's matching goes through the whole file for each edit. */
const MAX_MATCHED_CHARACTERS = 1_000_000;

function previewWrite(path: string, content: string, { text, obstacle }: Present): Preview {
  const shown = content.slice(0, MAX_BYTES);
  // Line ends are worth showing only where they change.
  const keepsCrLf = [text || '\r\n', shown].every((side) => side.includes('\r\n') && !/(?<!\r)\n/.test(side));
  const [before = '', after = ''] = [text, shown].map((side) => (keepsCrLf ? side?.replaceAll('\r\n', '\n') : side));
  const remarks = [
    obstacle && `This replaces ${obstacle}. All of it would be lost.`,
    !obstacle && text === undefined && (content ? 'A new file.' : 'A new, empty file.'),
    text === content && 'The file already holds exactly this.',
    shown !== content && `Only the first ${count(MAX_BYTES)} of ${count(content.length)} characters are shown.`,
  ];
  return { patch: patchOf(path, hunksBetween(before, after)), remark: remarks.filter(Boolean).join(' ') || undefined };
}

function previewEdit(path: string, edits: Edit[], { text, obstacle = 'a file that does not exist' }: Present): Preview {
  const asAsked = (remark: string): Preview => {
    const hunks = edits.flatMap(({ oldText, newText }) => hunksBetween(`${oldText}\n`, `${newText}\n`));
    return { patch: patchOf(path, hunks), remark: `${remark} The replacements are shown without their places.` };
  };
  if (text === undefined) return asAsked(`This edits ${obstacle}.`);
  if (text.length * edits.length > MAX_MATCHED_CHARACTERS) return asAsked('These are too many edits to try out.');
  try {
    const before = normalizeToLF(text.replace(/^\uFEFF/, ''));
    const { newContent } = applyEditsToNormalizedContent(before, edits, 'the file');
    return { patch: patchOf(path, hunksBetween(before, newContent)) };
  } catch (error) {
    return asAsked(`As the file is now, this edit would fail: ${messageOf(error).split('. ')[0]?.replace(/\.$/, '')}.`);
  }
}

/** An extension's tool of the same name may take other input, which is then shown as it is. */
export async function previewOf({ tool, input, target }: GateRequest, bounds: Bounds): Promise<Preview | undefined> {
  if (!target || !WRITING_TOOLS.includes(tool)) return undefined;
  const { content, edits } = input;
  const { present } = await lookWithin(bounds, target.path);
  if (tool === 'write') return typeof content === 'string' ? previewWrite(target.path, content, present) : undefined;
  const isEdit = (edit: Partial<Edit> | null): boolean =>
    typeof edit?.oldText === 'string' && typeof edit.newText === 'string';
  return Array.isArray(edits) && edits.every(isEdit) ? previewEdit(target.path, edits, present) : undefined;
}
