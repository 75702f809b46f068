import { Check } from 'lucide-react';
import { type ComponentProps, createContext, type ReactNode, use, useEffect, useId, useState } from 'react';
import type { Problem } from '../../shared/problem.ts';
import { Button } from './button.tsx';
import { ProblemCard, Sentence } from './problem-card.tsx';
import { useAttempt } from './use-attempt.ts';

export const CONTROL =
  'w-full min-w-0 rounded-md border border-edge bg-raised px-2.5 py-1.25 leading-5 text-ellipsis [&:is(select)]:pr-7 -outline-offset-1 aria-invalid:border-bad aria-invalid:outline-bad';

const FormProblem = createContext<Problem | undefined>(undefined);

interface FormProps {
  /** The fields that show their own problem. Any other shows above the button. */
  fields: string[];
  submitLabel: string;
  /** For a form whose success shows in another way than by the word “Saved”. */
  isSilent?: boolean;
  onSubmit(): Promise<unknown>;
  children: ReactNode;
}

export function Form({ fields, submitLabel, isSilent, onSubmit, children }: FormProps): ReactNode {
  const { problem, isBusy, run } = useAttempt();
  const [isSaved, setSaved] = useState(false);
  return (
    <form
      className="space-y-4"
      onChange={() => setSaved(false)}
      onSubmit={(event) => {
        event.preventDefault();
        event.stopPropagation(); // A dialog's form may stand inside a page's.
        run(() => onSubmit().then(() => setSaved(true)));
      }}
    >
      <FormProblem value={problem}>{children}</FormProblem>
      {problem && !fields.includes(problem.field ?? '') && <ProblemCard problem={problem} here />}
      <div className="flex items-center gap-3 pt-1">
        <Button type="submit" look="primary" aria-busy={isBusy}>
          {submitLabel}
        </Button>
        <span role="status" className="flex items-center gap-1 text-muted">
          {isSaved && !isSilent && !problem && (
            <>
              <Check className="text-good" /> Saved
            </>
          )}
        </span>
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
    <div className="space-y-1.5">
      <label htmlFor={id} className="block font-medium">
        {label}
      </label>
      {children({ id, className: CONTROL, 'aria-describedby': note && `${id}-note`, 'aria-invalid': Boolean(problem) })}
      {note && (
        <p id={`${id}-note`} role={problem && 'alert'} className={`text-xs ${problem ? 'text-bad' : 'text-muted'}`}>
          <Sentence text={note} />
        </p>
      )}
    </div>
  );
}
