import { X } from 'lucide-react';
import { type ReactNode, useId } from 'react';
import { createPortal } from 'react-dom';
import { Button } from './button.tsx';

interface Props {
  title: string;
  isWide?: boolean;
  onClose(): void;
  children: ReactNode;
}

/** Closing it, rather than only removing it, is what gives the focus back to where it was. */
export function showModal(dialog: HTMLDialogElement): () => void {
  dialog.showModal();
  // React has already tried `autoFocus`, while the dialog was still closed.
  const first = dialog.querySelector<HTMLElement>('[data-first], input:not([type=checkbox], [type=radio]), textarea');
  (first ?? dialog).focus();
  return () => dialog.close();
}

/** Open for as long as it is rendered. Its first text field has the focus, or else what is marked `data-first`. */
export function Dialog({ title, isWide, onClose, children }: Props): ReactNode {
  const id = useId();
  // Apart from the page, since Chromium keeps to itself the events of a form that stands inside another.
  return createPortal(
    <dialog
      ref={showModal}
      aria-labelledby={id}
      tabIndex={-1}
      className={`m-auto flex max-h-[88vh] w-[calc(100%-3rem)] narrow:w-[calc(100%-1rem)] short:max-h-[96vh] flex-col rounded-xl outline-none border border-edge bg-page text-ink shadow-2xl shadow-[#0003] backdrop:bg-[#0006] ${isWide ? 'max-w-3xl' : 'max-w-lg'}`}
      onCancel={(event) => {
        event.preventDefault();
        event.stopPropagation();
        onClose();
      }}
    >
      <header className="flex h-12 short:h-9 shrink-0 items-center justify-between gap-2 border-b border-line pr-2 pl-5">
        <h2 id={id} className="truncate font-semibold">
          {title}
        </h2>
        <Button look="quiet" aria-label="Close" onClick={onClose}>
          <X />
        </Button>
      </header>
      {children}
    </dialog>,
    document.body,
  );
}

export function DialogBody({ children }: { children: ReactNode }): ReactNode {
  return (
    <div className="min-h-0 scroll-py-10 space-y-4 overflow-y-auto p-5 short:scroll-py-6 short:py-3">{children}</div>
  );
}

export function DialogActions({ children }: { children: ReactNode }): ReactNode {
  return (
    <footer className="flex shrink-0 items-center justify-end gap-2 border-t border-line px-5 py-3 narrow:flex-wrap short:py-1.5">
      {children}
    </footer>
  );
}
