import { Check } from 'lucide-react';
import { type ComponentProps, createContext, type ReactNode, use, useEffect, useId, useRef, useState } from 'react';
import type { Problem } from '../../shared/problem.ts';
import { Button } from './button.tsx';
import { FailureCard } from './failure-card.tsx';
import { inPlainWords } from './field-names.ts';
import { Sentence } from './problem-card.tsx';
import { reveal } from './reveal.ts';
import { UnsavedMark } from './unsaved-mark.tsx';
import { useAttempt } from './use-attempt.ts';
import { discardEdits, TabForm, useIsUnsaved } from './use-edits.ts';

export const CONTROL =
  'w-full min-w-0 rounded-md border border-edge bg-raised px-2.5 py-1.25 leading-5 text-ellipsis disabled:opacity-60 [&:is(select)]:pr-7 -outline-offset-1 aria-invalid:border-bad aria-invalid:outline-bad';

/** The offsets undo the padding of `DetailBody`. */
const STICKY = 'sticky -bottom-6 z-5 -mx-1 border-t border-line bg-page px-1';

export const FormProblem = createContext<Problem | undefined>(undefined);

export interface FormProps {
  /** The fields that show their own problem. Any other shows above the button. */
  fields: string[];
  submitLabel: string;
  /** For a form whose success shows in another way than by the word “Saved”. */
  isSilent?: boolean;
  onSubmit(): Promise<unknown>;
  children: ReactNode;
}

export function Form({ fields, submitLabel, isSilent, onSubmit, children }: FormProps): ReactNode {
  const form = use(TabForm);
  const isUnsaved = useIsUnsaved(form);
  const { problem, isBusy, run, clear } = useAttempt();
  const [isSaved, setSaved] = useState(false);
  const submit = useRef<HTMLButtonElement>(null);
  const firstLabel = useRef(submitLabel);
  if (isSaved && isUnsaved) setSaved(false);
  // On a tab, the answer to a save shows where the button was pressed.
  const isSticky = isUnsaved || (isSaved && form !== '');
  // A new label is a next step, which comes with fields that push the button down.
  useEffect(() => {
    if (submitLabel !== firstLabel.current) reveal(submit.current);
  }, [submitLabel]);
  const discard = (): void => {
    discardEdits(form);
    clear();
    submit.current?.focus({ preventScroll: true });
  };

  return (
    <form
      className={`space-y-4 ${isSticky ? '**:scroll-mb-20' : ''}`}
      onChange={() => setSaved(false)}
      onSubmit={(event) => {
        event.preventDefault();
        event.stopPropagation(); // A dialog's form may stand inside a page's.
        run(() => onSubmit().then(() => setSaved(true)));
      }}
    >
      <TabForm value="">
        <FormProblem value={problem}>{children}</FormProblem>
      </TabForm>
      <div className={`space-y-3 py-2 in-[dialog]:pb-0 ${isSticky ? STICKY : 'border-t border-transparent'}`}>
        {problem && !fields.includes(problem.field ?? '') && <FailureCard problem={problem} reword={inPlainWords} />}
        <div className="flex items-center gap-2 in-[dialog]:flex-row-reverse">
          <Button ref={submit} type="submit" look="primary" className="scroll-mb-4" aria-busy={isBusy}>
            {submitLabel}
          </Button>
          {isUnsaved && <Button onClick={discard}>Discard</Button>}
          <span role="status" className="ml-1 flex items-center gap-1.5 text-muted">
            {isUnsaved && (
              <>
                <UnsavedMark /> Unsaved changes
              </>
            )}
            {isSaved && !isSilent && !problem && (
              <>
                <Check className="text-good" /> Saved
              </>
            )}
          </span>
        </div>
      </div>
    </form>
  );
}

type ControlProps = Pick<ComponentProps<'input'>, 'id' | 'className' | 'aria-describedby' | 'aria-invalid'>;

interface FieldProps {
  /** Its name in the contract. */
  name: string;
  label: string;
  help?: string;
  children(control: ControlProps): ReactNode;
}

export function Field({ name, label, help, children }: FieldProps): ReactNode {
  const id = useId();
  const formProblem = use(FormProblem);
  const problem = formProblem?.field === name ? formProblem : undefined;
  useEffect(() => {
    if (problem) document.getElementById(id)?.focus();
  }, [problem, id]);
  // The contract's name for the field means nothing to someone looking at its label.
  const note = problem ? `${problem.message.replace(new RegExp(`^“${name}[^”]*”`), label)} ${problem.hint}` : help;
  return (
    <div className="min-w-0 space-y-1.5">
      <label htmlFor={id} className="block font-medium">
        {label}
      </label>
      {children({ id, className: CONTROL, 'aria-describedby': note && `${id}-note`, 'aria-invalid': Boolean(problem) })}
      {note && (
        <p
          id={`${id}-note`}
          role={problem && 'alert'}
          className={`text-xs wrap-anywhere ${problem ? 'text-bad' : 'text-muted'}`}
        >
          <Sentence text={note} />
        </p>
      )}
    </div>
  );
}
