import { MessageCircleQuestion } from 'lucide-react';
import { type FormEvent, type ReactNode, useId, useState } from 'react';
import type { Question, QuestionAnswer } from '../../shared/extension-ui.ts';
import { pier } from '../pier.ts';
import { Button } from '../ui/button.tsx';
import { CONTROL } from '../ui/form.tsx';
import { useArmed } from '../ui/use-armed.ts';
import { Countdown } from './countdown.tsx';

/** pi cannot colour a button, and its answer must be the option as it was given. */
function plain(option: string): string {
  // biome-ignore lint/suspicious/noControlCharactersInRegex: that is what a colour code starts with
  return option.replace(/\u001B\[[\d;]*m/g, '');
}

/** An extension's dialog. Like an approval it never takes the focus, since the user may be typing. */
export function QuestionCard({ conversation, question }: { conversation: string; question: Question }): ReactNode {
  const { id, kind, title, message, options, placeholder, prefill = '', until } = question;
  const [text, setText] = useState(prefill);
  const heading = useId();
  const isArmed = useArmed();
  const give = (answer: QuestionAnswer): void => void pier.call('questions.answer', { conversation, id, answer });
  const submit = (event: FormEvent): void => {
    event.preventDefault();
    give(kind === 'confirm' ? true : text);
  };
  const field = {
    'aria-labelledby': heading,
    value: text,
    placeholder,
    onChange: ({ target }: { target: { value: string } }): void => setText(target.value),
  };
  return (
    <form
      aria-label="Question"
      className="max-h-64 narrow:max-h-44 space-y-2 overflow-y-auto rounded-lg border border-accent/40 bg-accent/5 p-3"
      onSubmit={submit}
    >
      <div role="alert" className="flex gap-2 wrap-anywhere whitespace-pre-wrap select-text">
        <MessageCircleQuestion className="mt-0.5 text-accent" />
        <div>
          <h2 id={heading} className="font-medium">
            {title || 'An extension asks'}
          </h2>
          {message}
        </div>
      </div>
      {kind === 'input' && <input {...field} className={CONTROL} />}
      {kind === 'editor' && (
        <textarea {...field} rows={4} className={`${CONTROL} block resize-none font-mono text-xs`} />
      )}
      <div className="flex flex-wrap items-center justify-end gap-2">
        {until && (
          <span className="mr-auto text-xs text-muted">
            Closes <Countdown until={until} />
          </span>
        )}
        <Button
          look={kind === 'confirm' ? 'plain' : 'quiet'}
          onClick={() => give(kind === 'confirm' ? false : undefined)}
        >
          {kind === 'confirm' ? 'No' : 'Cancel'}
        </Button>
        {options?.map((option, index) => (
          <Button
            key={index}
            disabled={!isArmed}
            className="h-auto! min-h-7 text-left whitespace-normal!"
            onClick={() => give(option)}
          >
            {plain(option)}
          </Button>
        ))}
        {kind !== 'select' && (
          <Button type="submit" look="primary" disabled={!isArmed}>
            {kind === 'confirm' ? 'Yes' : 'Send'}
          </Button>
        )}
      </div>
    </form>
  );
}
