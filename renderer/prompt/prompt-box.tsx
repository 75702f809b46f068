import { type KeyboardEvent, type ReactNode, type Ref, useId, useState } from 'react';
import { asTyped, isBlank, joinPrompts, type Prompt } from '../../shared/prompt.ts';
import { changeDraft, draftOf, editDraft, useDraft } from '../conversation/drafts.ts';
import { useModelFacts } from '../conversation/use-model-facts.ts';
import type { Attempt } from '../ui/use-attempt.ts';
import { readAttachments, requireRoomForAttachments } from './attach.ts';
import { Attachments } from './attachments.tsx';
import { builtInFor, type Host } from './built-in-commands.ts';
import { CompletionList } from './completion-list.tsx';
import { type DroppedBundle, findBundle, ImportOrAttach, isOnlyForImport, openReview } from './dropped-bundle.tsx';
import { type Completion, useCompletions } from './use-completions.ts';
import { useDroppedFiles } from './use-dropped-files.ts';

export interface Sender {
  /** Whose draft it sends. */
  box: string;
  host: Host;
  attempt: Attempt;
  send(prompt: Prompt, steers: boolean): Promise<void>;
}

interface Props extends Sender {
  placeholder: string;
  className: string;
  /** Whether completions and attachments stand above the text. */
  opensUp?: boolean;
  /** The up arrow in an empty box, where there are no earlier prompts. */
  onRecall?(): void;
  ref?: Ref<HTMLTextAreaElement>;
}

/** The text leaves the box only once Pier has it, and what was typed meanwhile stays. */
export function sendDraft({ box, host, attempt, send }: Sender, steers = false): void {
  const sent = draftOf(box);
  if (isBlank(sent)) return;
  const builtIn = builtInFor(sent.text, host);
  attempt.run(async () => {
    if (!builtIn) requireRoomForAttachments(sent);
    await (builtIn ? builtIn() : send(sent, steers));
    changeDraft(box, ({ text, images, files }) => ({
      text: text.startsWith(sent.text) ? text.slice(sent.text.length) : text,
      ...(!builtIn && {
        images: images.filter((image) => !sent.images.some(({ data }) => data === image.data)),
        files: files.filter((file) => !sent.files.some(({ name }) => name === file.name)),
      }),
    }));
  });
}

/** Newest first, each once. */
function earlierPrompts({ conversation }: Host): string[] {
  const prompts = (conversation?.transcript.items ?? []).flatMap((item) => {
    if (item.kind === 'user') return asTyped(item.text).text || [];
    return item.kind === 'tool' && item.byUser ? `${item.byUser === 'private' ? '!!' : '!'}${item.input.command}` : [];
  });
  return [...new Set(prompts.reverse())];
}

export function PromptBox({ placeholder, className, opensUp, onRecall, ref, ...sender }: Props): ReactNode {
  const { box, host, attempt } = sender;
  const draft = useDraft(box);
  const listId = useId();
  const model = useModelFacts(host.target.model);
  /** The text when it was last typed in, so that recalled or restored text opens no list. */
  const [typed, setTyped] = useState({ text: '', cursor: 0, moved: 0 });
  const completions = useCompletions(typed.text === draft.text ? typed.text.slice(0, typed.cursor) : '', host);
  const active = Math.min(typed.moved, completions.length - 1);
  const dismiss = (): void => setTyped({ text: '', cursor: 0, moved: 0 });

  const [dropped, setDropped] = useState<DroppedBundle>();
  const attach = async (files: File[]): Promise<void> => {
    const attached = await readAttachments(files, draft, !model || Boolean(model.seesImages));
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
    const step = { ArrowDown: 1, ArrowUp: -1 }[key];
    if (!chosen || (key === 'Enter' && chosen.completed.trim() === draft.text)) return false;
    if (step) setTyped({ ...typed, moved: (active + step + completions.length) % completions.length });
    else if (key === 'Tab' || key === 'Enter') complete(chosen);
    else if (key === 'Escape') dismiss();
    else return false;
    return true;
  };
  const keyInHistory = (key: string, { selectionStart, value }: HTMLTextAreaElement): boolean => {
    const step = { ArrowUp: 1, ArrowDown: -1 }[key];
    if (!step || (step > 0 ? value.slice(0, selectionStart) : value.slice(selectionStart)).includes('\n')) return false;
    const prompts = ['', ...earlierPrompts(host)];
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
        className={`field-sizing-content w-full resize-none outline-none ${draft.text.startsWith('!') ? 'font-mono' : ''} ${className}`}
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
      {isListed && <CompletionList id={listId} completions={completions} active={active} onChoose={complete} />}
    </div>
  );
}
