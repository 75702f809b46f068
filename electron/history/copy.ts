import { basename } from 'node:path';
import type { MessageRef } from '../../shared/history.ts';
import { splitModel } from '../../shared/models.ts';
import type { Prompt } from '../../shared/prompt.ts';
import { writeText } from '../home/files.ts';
import { newEntry, toLines } from './entries.ts';
import { activeBranch, branchTo, cutAt, findMessage, readTree, type TreeNode } from './session-tree.ts';

export interface CopyOrder {
  from: string;
  to: string;
  /** With none, every branch is copied. */
  upTo?: MessageRef;
  /** For a copy into another profile, which may not have the session's model. */
  models?: { usable: string[]; fallback: string };
}

function lastModel(branch: TreeNode[]): string {
  const change = branch.findLast(({ entry }) => entry.type === 'model_change')?.entry;
  return change ? `${change.provider}/${change.modelId}` : '';
}

/** Writes a new session, less any line that pi could not use. Returns the prompt that it stops short of. */
export async function copySession({ from, to, upTo, models }: CopyOrder): Promise<Prompt | undefined> {
  const tree = readTree(from);
  const cut = upTo && cutAt(findMessage(tree, upTo));
  const branch = cut ? branchTo(cut.last) : activeBranch(tree);
  const entries = [...(cut ? branch : tree.nodes).map(({ entry }) => entry), ...(cut?.additions ?? [])];
  if (models) {
    const { gateway, id } = splitModel(models.usable.find((model) => model === lastModel(branch)) ?? models.fallback);
    entries.push(newEntry('model_change', entries.at(-1)?.id ?? null, { provider: gateway, modelId: id }));
  }
  const identity = { id: basename(to, '.jsonl'), timestamp: new Date().toISOString(), parentSession: from };
  await writeText(to, toLines([{ ...tree.header, ...identity }, ...entries]));
  return cut?.draft;
}
