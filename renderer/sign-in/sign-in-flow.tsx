import { Copy, ExternalLink } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { isSafeLink } from '../../shared/links.ts';
import type { SignInQuestion, SignInStep } from '../../shared/sign-in.ts';
import { pier } from '../pier.ts';
import { Busy } from '../ui/busy.tsx';
import { Button } from '../ui/button.tsx';
import { Field, Form } from '../ui/form.tsx';

function Question({
  question: { id, message, placeholder, isSecret, options },
}: {
  question: SignInQuestion;
}): ReactNode {
  const [answer, setAnswer] = useState(options?.[0]?.id ?? '');
  const [isAnswered, setAnswered] = useState(false);
  const bound = {
    autoFocus: true,
    value: answer,
    onChange: (event: { target: { value: string } }) => setAnswer(event.target.value),
  };
  const send = (): Promise<void> => pier.call('signIns.answer', { question: id, answer }).then(() => setAnswered(true));
  return (
    !isAnswered && (
      <Form isSilent fields={[]} submitLabel="Continue" onSubmit={send}>
        <Field name="answer" label={message}>
          {(control) =>
            options ? (
              <select {...control} {...bound}>
                {options.map(({ id, label }) => (
                  <option key={id} value={id}>
                    {label}
                  </option>
                ))}
              </select>
            ) : (
              <input {...control} {...bound} type={isSecret ? 'password' : 'text'} placeholder={placeholder} />
            )
          }
        </Field>
      </Form>
    )
  );
}

/** What pi's login flow says and asks, as it goes. */
export function SignInFlow({ steps, onCancel }: { steps: SignInStep[]; onCancel(): void }): ReactNode {
  const { message, url, code, question }: SignInStep = Object.assign({}, ...steps);
  const copy = (text: string) => (): void => void pier.call('desktop.copy', { text });
  return (
    <>
      {code && (
        <div className="flex items-center gap-3">
          <span className="text-muted">Enter this code on the page:</span>
          <code className="text-lg font-semibold tracking-widest">{code}</code>
          <Button look="quiet" aria-label="Copy the code" onClick={copy(code)}>
            <Copy />
          </Button>
        </div>
      )}
      {url && isSafeLink(url) && (
        <div className="flex items-center gap-2">
          <a
            href={url}
            target="_blank"
            rel="noreferrer"
            className="flex items-center gap-1.5 rounded text-accent underline underline-offset-2"
          >
            Open {new URL(url).host} <ExternalLink />
          </a>
          <Button look="quiet" onClick={copy(url)}>
            Copy the link
          </Button>
        </div>
      )}
      {question && <Question key={question.id} question={question} />}
      <Busy onCancel={onCancel}>{message ?? (url ? 'Waiting for you in the browser…' : 'Waiting for pi…')}</Busy>
    </>
  );
}
