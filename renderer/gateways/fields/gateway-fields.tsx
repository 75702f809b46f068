import { type ReactNode, use, useState } from 'react';
import { fieldChanges } from '../../../shared/field-spec.ts';
import type { Fields } from '../../../shared/fields.ts';
import type { GatewayView } from '../../../shared/gateway.ts';
import type { Problem } from '../../../shared/problem.ts';
import { DetailBody } from '../../manager/panes.tsx';
import { pier } from '../../pier.ts';
import { Form } from '../../ui/form.tsx';
import { ProblemCard } from '../../ui/problem-card.tsx';
import { useAnswer } from '../../ui/use-answer.ts';
import { TabForm, useEdits } from '../../ui/use-edits.ts';
import { SchemaFields } from './schema-fields.tsx';

/** Pier runs only chat models. */
const UNUSED = ['imageModelOverrides', 'classifierModelOverrides'];

interface Editing {
  /** As they were when the edit began, so that a change made meanwhile in the file is not undone. */
  before?: Fields;
  after?: Fields;
}

export function GatewayFields({ gateway: { id, revision } }: { gateway: GatewayView }): ReactNode {
  const { value: form, problem } = useAnswer(() => pier.call('gateways.fields', { id }), revision);
  const { values: editing, set, reset } = useEdits<Editing>(use(TabForm), {});
  const [refusal, setRefusal] = useState<Problem>();
  if (!form)
    return (
      problem && (
        <DetailBody>
          <ProblemCard problem={problem} here />
        </DetailBody>
      )
    );

  const { before = form.values, after = form.values } = editing;
  const specs = form.specs.filter(({ name }) => !UNUSED.includes(name));
  const save = async (): Promise<void> => {
    setRefusal(undefined);
    await pier.call('gateways.setFields', { id, changes: fieldChanges(before, after) }).catch((error) => {
      setRefusal(error.problem);
      throw error;
    });
    reset();
  };
  const change = (values: Fields): void => {
    const isChanged = fieldChanges(before, values).length > 0;
    set('before', isChanged ? before : undefined);
    set('after', isChanged ? values : undefined);
  };
  return (
    <DetailBody>
      <Form fields={[]} submitLabel="Save" onSubmit={save}>
        <SchemaFields specs={specs} values={after} problem={editing.after && refusal} onChange={change} />
      </Form>
    </DetailBody>
  );
}
