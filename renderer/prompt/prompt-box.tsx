import { type KeyboardEvent, type ReactNode, type Ref, useId, useState } from 'react';
import { asTyped, joinPrompts } from '../../shared/prompt.ts';
import { changeDraft, editDraft, useDraft } from '../conversation/drafts.ts';
import { useModelFacts } from '../conversation/use-model-facts.ts';
import { OptionList, rowAfter } from '../ui/option-list.tsx';
import { readAttachments } from './attach.ts';
import { Attachments } from './attachments.tsx';
import type { Surface } from './built-in-commands.ts';
import { type DroppedBundle, findBundle, ImportOrAttach, isOnlyForImport, openReview } from './dropped-bundle.tsx';
import { type Sender, sendDraft } from './send-draft.ts';
import { type Completion, useCompletions } from './use-completions.ts';
import { useDroppedFiles } from './use-dropped-files.ts';

interface Props extends Sender {
  placeholder: string;
  className: string;
  /** Whether completions and attachments stand above the text. */
  opensUp?: boolean;
  /** The up arrow in an empty box, where there are no earlier prompts. */
  onRecall?(): void;
  ref?: Ref<HTMLTextAreaElement>;
}

/** Newest first, each once. */
function earlierPrompts({ conversation }: Surface): string[] {
  const prompts = (conversation?.transcript.items ?? []).flatMap((item) => {
    if (item.kind === 'user') return asTyped(item.text).text || [];
    return item.kind === 'tool' && item.byUser ? `${item.byUser === 'private' ? '!!' : '!'}${item.input.command}` : [];
  });
  return [...new Set(prompts.reverse())];
}

export function PromptBox({ placeholder, className, opensUp, onRecall, ref, ...sender }: Props): ReactNode {
  const { box, surface, attempt } = sender;
  const draft = useDraft(box);
  const listId = useId();
  const model = useModelFacts(surface.target.model);
  /** The text when it was last typed in, so that recalled or restored text opens no list. */
  const [typed, setTyped] = useState({ text: '', cursor: 0, moved: 0 });
  const completions = useCompletions(typed.text === draft.text ? typed.text.slice(0, typed.cursor) : '', surface);
  const active = Math.min(typed.moved, completions.length - 1);
  const dismiss = (): void => setTyped({ text: '', cursor: 0, moved: 0 });

  const [dropped, setDropped] = useState<DroppedBundle>();
  const attach = async (files: File[]): Promise<void> => {
    const seesImages = !model || Boolean(model.seesImages);
    const attached = await readAttachments(files, draft, { ...surface.target, seesImages });
    changeDraft(box, (now) => ({
      ...joinPrompts([now, ...attached]),
      text: [now, ...attached].flatMap(({ text }) => text.trimEnd() || []).join(' '),
    }));
  };
  useDroppedFiles((files) =>
    attempt.runAlongside(async () => {
      const bundle = await findBundle(files);
      if (!bundle) await attach(files);
      else if (isOnlyForImport(bundle)) openReview(bundle);
      else setDropped(bundle);
    }),
  );

  const complete = ({ completed }: Completion): void => {
    const start = draft.text.slice(0, typed.cursor).search(/\S*$/);
    const field = document.activeElement;
    if (!(field instanceof HTMLTextAreaElement)) return;
    field.setRangeText(completed.slice(start), start, typed.cursor, 'end');
    editDraft(box, () => field.value);
    dismiss();
  };

  /** Each returns whether it used the key. */
  const keyInList = (key: string): boolean => {
    const chosen = completions[active];
    const moved = rowAfter(key, active, completions.length);
    if (!chosen || (key === 'Enter' && chosen.completed.trim() === draft.text)) return false;
    if (moved !== undefined) setTyped({ ...typed, moved });
    else if (key === 'Tab' || key === 'Enter') complete(chosen);
    else if (key === 'Escape') dismiss();
    else return false;
    return true;
  };
  const keyInHistory = (key: string, { selectionStart, value }: HTMLTextAreaElement): boolean => {
    const step = { ArrowUp: 1, ArrowDown: -1 }[key];
    if (!step || (step > 0 ? value.slice(0, selectionStart) : value.slice(selectionStart)).includes('\n')) return false;
    const prompts = ['', ...earlierPrompts(surface)];
    const recalled = prompts.includes(value) ? prompts[prompts.indexOf(value) + step] : undefined;
    if (recalled !== undefined) editDraft(box, () => recalled);
    else if (step > 0 && !value) onRecall?.();
    return recalled !== undefined;
  };
  const onKeyDown = (event: KeyboardEvent<HTMLTextAreaElement>): void => {
    if (event.nativeEvent.isComposing || event.shiftKey) return;
    if (keyInList(event.key) || keyInHistory(event.key, event.currentTarget)) return event.preventDefault();
    if (event.key !== 'Enter') return;
    event.preventDefault();
    sendDraft(sender, event.ctrlKey || event.metaKey);
  };

  const isListed = completions.length > 0;
  return (
    <div className={`flex min-w-0 flex-1 gap-2 ${opensUp ? 'flex-col-reverse' : 'flex-col'}`}>
      <textarea
        ref={ref}
        aria-label="Prompt"
        aria-autocomplete="list"
        aria-controls={isListed ? listId : undefined}
        aria-activedescendant={isListed ? `${listId}-${active}` : undefined}
        rows={1}
        value={draft.text}
        placeholder={placeholder}
        className={`field-sizing-content w-full resize-none outline-none placeholder:truncate ${draft.text.startsWith('!') ? 'font-mono' : ''} ${className}`}
        onKeyDown={onKeyDown}
        onBlur={dismiss}
        onChange={({ target: { value, selectionStart } }) => {
          setTyped({ text: value, cursor: selectionStart, moved: 0 });
          editDraft(box, () => value);
        }}
      />
      {dropped && (
        <ImportOrAttach
          dropped={dropped}
          onAttach={() => attempt.runAlongside(() => attach([dropped.file]))}
          onClose={() => setDropped(undefined)}
        />
      )}
      <Attachments box={box} draft={draft} />
      {isListed && (
        <OptionList
          id={listId}
          label="Completions"
          rows={completions}
          active={active}
          className="-mx-2 max-h-48 short:max-h-21"
          onChoose={complete}
        >
          {({ label, detail }) => (
            <>
              <span className="min-w-24 truncate font-mono text-xs">{label}</span>
              <span className="min-w-0 flex-1 truncate text-muted">{detail}</span>
            </>
          )}
        </OptionList>
      )}
    </div>
  );
}
