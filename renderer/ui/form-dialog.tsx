import type { ComponentProps, ReactNode } from 'react';
import { Button } from './button.tsx';
import { Dialog, DialogActions, DialogBody } from './dialog.tsx';
import { FailureCard } from './failure-card.tsx';
import { inPlainWords } from './field-names.ts';
import { FormProblem, type FormProps } from './form.tsx';
import { useAttempt } from './use-attempt.ts';

type Props = ComponentProps<typeof Dialog> & Omit<FormProps, 'isSilent'>;

/** A dialog that is one form. Its fields scroll, and its button stays in sight. */
export function FormDialog({ fields, submitLabel, onSubmit, children, ...dialog }: Props): ReactNode {
  const { problem, isBusy, run } = useAttempt();
  return (
    <Dialog {...dialog}>
      <form
        className="flex min-h-0 flex-col"
        onSubmit={(event) => {
          event.preventDefault();
          event.stopPropagation(); // It may stand inside a page's form.
          run(onSubmit);
        }}
      >
        <DialogBody>
          <FormProblem value={problem}>{children}</FormProblem>
          {problem && !isBusy && !fields.includes(problem.field ?? '') && (
            <FailureCard problem={problem} reword={inPlainWords} />
          )}
        </DialogBody>
        <DialogActions>
          <Button type="submit" look="primary" aria-busy={isBusy}>
            {submitLabel}
          </Button>
        </DialogActions>
      </form>
    </Dialog>
  );
}
