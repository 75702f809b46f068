import { z } from 'zod';
import type { ChangeList, TurnChangeList, UnmergedWork, WorktreeView } from '../changes.ts';
import { nameSchema } from '../name.ts';
import { method } from './method.ts';

const conversation = z.object({ conversation: nameSchema });
const folder = z.object({ cwd: z.string() });
const objectId = z.string().regex(/^[0-9a-f]{40,64}$/);

export const changeMethods = {
  /** Every turn that changed something, and then each one that is added, reverted or brought back. */
  'changes.follow': method<void, TurnChangeList[]>()('windows', conversation),
  'changes.patch': method<string>()(
    'windows',
    z.object({ source: z.union([conversation, folder]), before: objectId.optional(), after: objectId.optional() }),
  ),
  /** `false` undoes the revert. */
  'changes.setReverted': method()('windows', conversation.extend({ turn: z.number().int(), isReverted: z.boolean() })),
  /** A relative path starts at `cwd`. */
  'changes.openInEditor': method()('windows', folder.extend({ path: z.string() })),

  'quick.chooseWorktree': method()('windows', z.object({ isChosen: z.boolean() })),
  /** The worktree of Pier's that holds the folder. */
  'worktrees.find': method<WorktreeView | undefined>()('windows', folder),
  'worktrees.changes': method<ChangeList>()('windows', folder),
  'worktrees.work': method<UnmergedWork>()('windows', folder),
  /** Refused if it has more unmerged work than the user has `seen`. */
  'worktrees.remove': method()(
    'windows',
    folder.extend({ seen: z.object({ uncommittedFiles: z.number(), commits: z.number() }) }),
  ),
};
