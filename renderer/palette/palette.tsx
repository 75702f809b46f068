import { Command as CommandIcon } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { createPortal, flushSync } from 'react-dom';
import { counted } from '../../shared/text.ts';
import { pier, useTopic } from '../pier.ts';
import { Button } from '../ui/button.tsx';
import { Dialog, DialogActions, DialogBody, showModal } from '../ui/dialog.tsx';
import { FailureDialog } from '../ui/failure-dialog.tsx';
import { chordLabel, Kbd } from '../ui/kbd.tsx';
import { SHORTCUTS, useShortcut } from '../ui/shortcuts.ts';
import { useAttempt } from '../ui/use-attempt.ts';
import { CommandList } from './command-list.tsx';
import { type Command, useCommands } from './use-commands.ts';

const quit = (): void => void pier.call('app.quit', {});

interface Props {
  onChoose(command: Command): void;
  onQuit(): void;
  onClose(): void;
}

function PaletteDialog({ onChoose, onQuit, onClose }: Props): ReactNode {
  return createPortal(
    <dialog
      ref={showModal}
      aria-label="Command palette"
      closedby="any"
      className="mx-auto mt-[12vh] flex max-h-[76vh] short:mt-[2vh] short:max-h-[96vh] w-[calc(100%-3rem)] max-w-2xl flex-col rounded-xl border border-edge bg-page text-ink shadow-2xl shadow-[#0003] backdrop:bg-[#0006]"
      onCancel={onClose}
      onKeyDown={(event) => event.key === 'Escape' && event.stopPropagation()} // It is not for the page beneath.
    >
      <CommandList commands={useCommands(onQuit)} onChoose={onChoose} />
    </dialog>,
    document.body,
  );
}

/** The command palette, with the button that opens it. */
export function Palette(): ReactNode {
  const [shown, setShown] = useState<'palette' | 'quit'>();
  const attempt = useAttempt();
  const runningTurns = useTopic('status')?.runningTurns ?? 0;
  const close = (): void => setShown(undefined);
  const choose = (command: Command): void => {
    flushSync(close); // The focus goes back first, so that the command can move it.
    attempt.run(async () => command.run());
  };
  useShortcut(SHORTCUTS.palette, () => setShown(shown ? undefined : 'palette'));
  return (
    <>
      <Button
        look="quiet"
        title={`Commands (${chordLabel(SHORTCUTS.palette)})`}
        className="mt-auto w-full gap-2! font-medium"
        onClick={() => setShown('palette')}
      >
        <CommandIcon />{' '}
        <span className="flex flex-1 items-center justify-between max-lg:sr-only">
          Commands <Kbd chord={SHORTCUTS.palette} />
        </span>
      </Button>
      {shown === 'palette' && (
        <PaletteDialog onChoose={choose} onQuit={runningTurns > 0 ? () => setShown('quit') : quit} onClose={close} />
      )}
      {shown === 'quit' && (
        <Dialog title="Quit Pier?" onClose={close}>
          <DialogBody>
            <p>This stops {counted(runningTurns, 'running turn')}. The conversations are kept.</p>
          </DialogBody>
          <DialogActions>
            <Button data-first onClick={close}>
              Keep running
            </Button>
            <Button onClick={quit}>Stop and quit</Button>
          </DialogActions>
        </Dialog>
      )}
      <FailureDialog title="That did not work" attempt={attempt} />
    </>
  );
}
