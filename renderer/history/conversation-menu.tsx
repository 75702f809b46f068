import { Download, GitBranch, GitFork, Pencil, Pin, PinOff, Trash2 } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { ConversationSummary } from '../../shared/conversation.ts';
import { headline } from '../../shared/text.ts';
import { goTo, pier } from '../pier.ts';
import { FailureDialog } from '../ui/failure-dialog.tsx';
import { Menu, MenuItem } from '../ui/menu.tsx';
import { offerUndo } from '../ui/undo.tsx';
import { useAttempt } from '../ui/use-attempt.ts';
import { ExportDialog } from './export-dialog.tsx';
import { RenameDialog } from './rename-dialog.tsx';
import { TreeDialog } from './tree-dialog.tsx';
import { usePlaceAction } from './use-place-action.ts';

type Opened = 'rename' | 'tree' | 'fork' | 'export';

async function remove({ id, title }: ConversationSummary): Promise<void> {
  const token = await pier.call('history.delete', { conversation: id });
  goTo({ section: 'conversations' });
  if (token) offerUndo({ text: `Deleted “${headline(title, 40)}”.`, token, place: { section: 'conversations', id } });
}

export function ConversationMenu({ summary }: { summary: ConversationSummary }): ReactNode {
  const { id, isPinned, isFromTerminal } = summary;
  const [opened, setOpened] = useState<Opened>();
  const attempt = useAttempt();
  const open = (dialog: Opened) => (): void => setOpened(dialog);
  const close = (): void => setOpened(undefined);
  const pinLabel = isPinned ? 'Unpin' : 'Pin';
  const togglePin = (): void => attempt.run(() => pier.call('history.pin', { conversation: id, isPinned: !isPinned }));
  const discard = (): void => attempt.run(() => remove(summary));
  usePlaceAction({ rename: open('rename'), tree: open('tree'), fork: open('fork'), export: open('export') });
  return (
    <>
      <Menu label="Conversation actions">
        <MenuItem icon={Pencil} label="Rename…" action="Rename conversation" run={open('rename')} />
        <MenuItem icon={isPinned ? PinOff : Pin} label={pinLabel} action={`${pinLabel} conversation`} run={togglePin} />
        <MenuItem icon={GitBranch} label="Branches…" action="Show branches" run={open('tree')} />
        <MenuItem icon={GitFork} label="Fork…" action="Fork conversation" run={open('fork')} />
        <MenuItem icon={Download} label="Export…" action="Export conversation" run={open('export')} />
        {!isFromTerminal && (
          <>
            <hr className="-mx-1 my-1 border-line" />
            <MenuItem icon={Trash2} label="Delete" action="Delete conversation" run={discard} />
          </>
        )}
      </Menu>
      {opened === 'rename' && <RenameDialog summary={summary} onClose={close} />}
      {opened === 'export' && <ExportDialog conversation={id} onClose={close} />}
      {(opened === 'tree' || opened === 'fork') && (
        <TreeDialog conversation={id} canMove={opened === 'tree' && !isFromTerminal} onClose={close} />
      )}
      <FailureDialog title="Not changed" attempt={attempt} />
    </>
  );
}
