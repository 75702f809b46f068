import { resolve } from 'node:path';
import type { changeMethods } from '../../shared/methods/changes.ts';
import { splitRemoteFolder } from '../../shared/remote-folder.ts';
import { openInEditor } from '../changes/editor.ts';
import type { Core } from '../core.ts';
import { whenAborted } from '../platform/async.ts';
import { expandTilde, isWithin } from '../platform/paths.ts';
import { onlyHere } from '../remote/only-here.ts';
import type { Handlers } from './connection.ts';
import type { Desktop } from './desktop.ts';

export function changeHandlers(core: Core, desktop: Desktop): Pick<Handlers, keyof typeof changeMethods> {
  const { changes, conversations, environment, quick } = core;
  const { records, worktrees } = changes;
  return {
    async 'changes.follow'({ conversation }, { update, cancelled }): Promise<void> {
      const listed = records.list(conversation).then(update);
      const unsubscribe = records.saved.subscribe((id, list) => {
        if (id === conversation) listed.then(() => update([list])).catch(core.log);
      });
      await listed.then(() => whenAborted(cancelled)).finally(unsubscribe);
    },
    'changes.patch': ({ source, before, after }) => changes.patch(source, before, after),
    'changes.setReverted': ({ conversation, turn, isReverted }) => changes.setReverted(conversation, turn, isReverted),
    async 'changes.openInEditor'({ cwd, path }): Promise<void> {
      const host = splitRemoteFolder(cwd)?.host;
      if (host) throw onlyHere('Opening a file', host, 'Open it there, with your editor’s own remote support.');
      const absolute = resolve(cwd, expandTilde(path));
      if (!openInEditor(absolute, await environment.read())) desktop.revealFolder(absolute);
    },

    'quick.chooseWorktree': ({ isChosen }) => quick.chooseWorktree(isChosen),
    'worktrees.find': ({ cwd }) => worktrees.find(cwd),
    'worktrees.changes': ({ cwd }) => worktrees.changes(cwd),
    'worktrees.work': ({ cwd }) => worktrees.work(cwd),
    async 'worktrees.remove'({ cwd, seen }): Promise<void> {
      const { path = cwd } = (await worktrees.find(cwd)) ?? {};
      const idle = conversations.open.filter((open) => isWithin(path, open.cwd) && !open.turn);
      await Promise.all(idle.map(({ agent }) => agent?.stop())); // Their background jobs would go on writing there.
      await worktrees.remove(cwd, seen);
    },
  };
}
