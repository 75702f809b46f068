import { type ReactNode, useState } from 'react';
import { fieldChanges } from '../../../shared/field-spec.ts';
import type { Fields } from '../../../shared/fields.ts';
import type { GatewayView } from '../../../shared/gateway.ts';
import { describeOrphans, profilesOn } from '../../../shared/gateway-text.ts';
import { pier, useTopic } from '../../pier.ts';
import { Button } from '../../ui/button.tsx';
import { Dialog, DialogActions, DialogBody } from '../../ui/dialog.tsx';
import { inPlainWords } from '../../ui/field-names.ts';
import { ProblemCard } from '../../ui/problem-card.tsx';
import { offerUndo } from '../../ui/undo.tsx';
import { useAnswer } from '../../ui/use-answer.ts';
import { useAttempt } from '../../ui/use-attempt.ts';
import { SchemaFields } from '../fields/schema-fields.tsx';

interface Props {
  gateway: GatewayView;
  model: string;
  onClose(): void;
}

export function ModelDialog({ gateway: { id }, model, onClose }: Props): ReactNode {
  const { value: form, problem: unread } = useAnswer(() => pier.call('gateways.fields', { id, model }));
  const [edited, setEdited] = useState<Fields>();
  const attempt = useAttempt();
  const users = profilesOn(`${id}/${model}`, useTopic('profiles') ?? []);
  // It opens only with its fields, so that the first of them gets the focus.
  if (!form && !unread) return null;

  const values = edited ?? form?.values ?? {};
  const problem = unread ?? attempt.problem;
  const save = (): Promise<void> =>
    pier.call('gateways.setFields', { id, model, changes: fieldChanges(form?.values, values) }).then(onClose);
  const remove = async (): Promise<void> => {
    const token = await pier.call('gateways.removeModels', { id, models: [model] });
    onClose();
    offerUndo({
      text: `Removed the model “${model}”.${describeOrphans(users)}`,
      token,
      place: { section: 'gateways', id },
    });
  };
  return (
    <Dialog title={model} isWide onClose={onClose}>
      <form
        className="flex min-h-0 flex-col"
        onSubmit={(event) => {
          event.preventDefault();
          attempt.run(save);
        }}
      >
        <DialogBody>
          {form && <SchemaFields specs={form.specs} values={values} problem={problem} onChange={setEdited} />}
        </DialogBody>
        {form && users.length > 0 && values.id !== model && (
          <p role="alert" className="shrink-0 border-t border-line px-5 py-2 wrap-anywhere text-warn">
            These profiles use the id “{model}”, and will need another model once you save: {users.join(', ')}.
          </p>
        )}
        {problem && (
          <div className="shrink-0 border-t border-line p-2">
            <ProblemCard problem={inPlainWords(problem)} here />
          </div>
        )}
        <DialogActions>
          <Button look="quiet" className="mr-auto -ml-2" onClick={() => attempt.run(remove)}>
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
