import { type ReactNode, use } from 'react';
import type { GatewayView } from '../../shared/gateway.ts';
import { withScheme } from '../../shared/gateway-url.ts';
import type { ApiKind } from '../../shared/models.ts';
import { pier } from '../pier.ts';
import { Button } from '../ui/button.tsx';
import { filledRows } from '../ui/entry-rows.tsx';
import { Field, Form } from '../ui/form.tsx';
import { TabForm, useEdits } from '../ui/use-edits.ts';
import { ApiField } from './api-field.tsx';
import { HeaderRows } from './header-rows.tsx';
import { KeyField, NO_KEY, typedKey } from './key-field.tsx';

export function ConnectionForm({ gateway }: { gateway: GatewayView }): ReactNode {
  const { values, set, bind, reset } = useEdits(use(TabForm), {
    baseUrl: gateway.baseUrl,
    api: gateway.api as ApiKind | undefined,
    key: NO_KEY,
    removesKey: false,
    headers: gateway.headers,
  });
  const key = typedKey(values.key) ?? (values.removesKey ? null : undefined);
  const save = async (): Promise<void> => {
    const { baseUrl, api, headers } = values;
    await pier.call('gateways.save', {
      mode: 'merge',
      id: gateway.id,
      baseUrl: withScheme(baseUrl),
      api,
      key,
      headers: filledRows(headers),
    });
    reset();
  };

  return (
    <Form fields={['baseUrl', 'key']} submitLabel="Save" onSubmit={save}>
      <Field name="baseUrl" label="URL">
        {(control) => <input {...control} {...bind('baseUrl')} />}
      </Field>
      <KeyField
        value={values.key}
        onChange={(typed) => set('key', typed)}
        place={values.removesKey ? 'none' : gateway.key}
        note={key === null ? 'The key will be removed when you save.' : undefined}
      >
        {gateway.key !== 'none' && (
          <Button className="h-8" onClick={() => set('removesKey', !values.removesKey)}>
            {values.removesKey ? 'Keep' : 'Remove'}
          </Button>
        )}
      </KeyField>
      <ApiField value={values.api} onChange={(api) => set('api', api)} />
      <HeaderRows headers={values.headers} onChange={(headers) => set('headers', headers)} />
    </Form>
  );
}
