import { type ReactNode, useState } from 'react';
import type { GatewayView } from '../../../shared/gateway.ts';
import { typedModelIds } from '../../../shared/gateway-text.ts';
import { pier } from '../../pier.ts';
import { Field } from '../../ui/form.tsx';
import { FormDialog } from '../../ui/form-dialog.tsx';

export function AddModelsDialog({
  gateway: { id, baseUrl },
  onClose,
}: {
  gateway: GatewayView;
  onClose(): void;
}): ReactNode {
  const [text, setText] = useState('');
  const add = (): Promise<void> =>
    pier.call('gateways.save', { mode: 'merge', id, baseUrl, models: typedModelIds(text) }).then(onClose);
  return (
    <FormDialog title="Add models" onClose={onClose} fields={['models']} submitLabel="Add" onSubmit={add}>
      <Field
        name="models"
        label="Ids"
        help="As the gateway names them, separated by commas. Those that pi knows are filled in."
      >
        {(control) => <input {...control} required value={text} onChange={({ target }) => setText(target.value)} />}
      </Field>
    </FormDialog>
  );
}
