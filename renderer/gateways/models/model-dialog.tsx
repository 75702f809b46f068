import { type ReactNode, useState } from 'react';
import { type Fields, fieldChanges } from '../../../shared/field-spec.ts';
import type { GatewayView } from '../../../shared/gateway.ts';
import { pier } from '../../pier.ts';
import { Button } from '../../ui/button.tsx';
import { Dialog, DialogActions, DialogBody } from '../../ui/dialog.tsx';
import { ProblemCard } from '../../ui/problem-card.tsx';
import { useAnswer } from '../../ui/use-answer.ts';
import { useAttempt } from '../../ui/use-attempt.ts';
import { SchemaFields } from '../fields/schema-fields.tsx';

interface Props {
  gateway: GatewayView;
  model: string;
  onRemoved(): void;
  onClose(): void;
}

export function ModelDialog({ gateway: { id }, model, onRemoved, onClose }: Props): ReactNode {
  const { value: form, problem: unread } = useAnswer(() => pier.call('gateways.fields', { id, model }));
  const [edited, setEdited] = useState<Fields>();
  const attempt = useAttempt();
  // It opens only with its fields, so that the first of them gets the focus.
  if (!form && !unread) return null;

  const values = edited ?? form?.values ?? {};
  const problem = unread ?? attempt.problem;
  const finish = (call: () => Promise<unknown>): void => attempt.run(() => call().then(onClose));
  return (
    <Dialog title={model} isWide onClose={onClose}>
      <form
        className="flex min-h-0 flex-col"
        onSubmit={(event) => {
          event.preventDefault();
          finish(() => pier.call('gateways.setFields', { id, model, changes: fieldChanges(form?.values, values) }));
        }}
      >
        <DialogBody>
          {form && <SchemaFields specs={form.specs} values={values} problem={problem} onChange={setEdited} />}
        </DialogBody>
        {problem && (
          <div className="shrink-0 border-t border-line p-2">
            <ProblemCard problem={problem} here />
          </div>
        )}
        <DialogActions>
          <Button
            look="quiet"
            className="mr-auto -ml-2"
            onClick={() => finish(() => pier.call('gateways.removeModels', { id, models: [model] }).then(onRemoved))}
          >
            Remove model
          </Button>
          <Button onClick={onClose}>Cancel</Button>
          <Button type="submit" look="primary" aria-busy={attempt.isBusy}>
            Save
          </Button>
        </DialogActions>
      </form>
    </Dialog>
  );
}
