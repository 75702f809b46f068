import type { ReactNode } from 'react';
import type { GatewayView, KeyPlace } from '../../shared/gateway.ts';
import { API_KINDS, type ApiKind, DEFAULT_API_KIND } from '../../shared/models.ts';
import { goTo, NEW, pier, useTopic } from '../pier.ts';
import { Button } from '../ui/button.tsx';
import { Field, Form } from '../ui/form.tsx';
import { useEdits } from '../ui/use-edits.ts';
import { HeaderRows } from './header-rows.tsx';

const APIS: Record<ApiKind, { label: string; example: string }> = {
  'openai-completions': { label: 'OpenAI chat completions (most gateways)', example: 'https://gateway.example.com/v1' },
  'openai-responses': { label: 'OpenAI responses', example: 'https://api.openai.com/v1' },
  'anthropic-messages': { label: 'Anthropic messages', example: 'https://api.anthropic.com' },
  'google-generative-ai': {
    label: 'Google Generative AI',
    example: 'https://generativelanguage.googleapis.com/v1beta',
  },
};

const KEY_NOTES: Record<KeyPlace, string> = {
  pi: 'pi keeps the credentials itself.',
  none: 'It goes into the system keychain, and pi never sees it. A local server may need none.',
  keychain: 'The key is in the system keychain. Enter another to replace it.',
  memory: 'The key is kept in memory only, until Pier quits, because the system keychain cannot be used.',
  file: 'The key is written in this gateway’s file. Save to move it to the system keychain.',
};

export function GatewayForm({ stored }: { stored?: GatewayView }): ReactNode {
  const { values, set, bind, reset } = useEdits(`gateway ${stored?.id ?? NEW}`, {
    id: stored?.id ?? '',
    baseUrl: stored?.baseUrl ?? '',
    api: (stored?.api ?? DEFAULT_API_KIND) as ApiKind,
    key: '',
    removesKey: false,
    models: stored?.models.map(({ id }) => id).join('\n') ?? '',
    headers: stored?.headers ?? [],
  });
  const keyPlace = stored?.key ?? 'none';
  const hasKeychain = useTopic('status')?.keychain !== 'unavailable';
  const keyNote = KEY_NOTES[keyPlace === 'none' && !hasKeychain ? 'memory' : keyPlace];

  const save = async (): Promise<void> => {
    const { id } = await pier.call('gateways.save', {
      ...values,
      mode: stored ? 'edit' : 'add',
      key: values.key.trim() || (values.removesKey ? null : undefined),
      models: values.models.split(/[\n,]/).filter((model) => model.trim()),
      headers: values.headers.filter(({ name, value }) => name || value),
    });
    reset();
    goTo({ section: 'gateways', id });
  };

  return (
    <Form fields={['id', 'baseUrl', 'key', 'models']} submitLabel={stored ? 'Save' : 'Add gateway'} onSubmit={save}>
      {!stored && (
        <Field name="id" label="Name">
          {(control) => <input {...control} {...bind('id')} autoFocus placeholder="work" />}
        </Field>
      )}
      <Field name="baseUrl" label="URL">
        {(control) => <input {...control} {...bind('baseUrl')} placeholder={APIS[values.api].example} />}
      </Field>
      <Field name="key" label="Key" help={values.removesKey ? 'The key will be removed when you save.' : keyNote}>
        {(control) => (
          <div className="flex items-center gap-2">
            <input
              {...control}
              {...bind('key')}
              type="password"
              placeholder={keyPlace === 'none' || values.removesKey ? '' : '••••••••••••'}
            />
            {keyPlace !== 'none' && (
              <Button className="h-8" onClick={() => set('removesKey', !values.removesKey)}>
                {values.removesKey ? 'Keep' : 'Remove'}
              </Button>
            )}
          </div>
        )}
      </Field>
      <Field name="models" label="Models" help="One id on each line, as the gateway names them.">
        {(control) => (
          <textarea
            {...control}
            {...bind('models')}
            className={`${control.className} block field-sizing-content max-h-48 min-h-16 resize-none font-mono text-xs leading-5`}
          />
        )}
      </Field>
      <Field name="api" label="API kind">
        {(control) => (
          <select {...control} {...bind('api')}>
            {API_KINDS.map((api) => (
              <option key={api} value={api}>
                {APIS[api].label}
              </option>
            ))}
          </select>
        )}
      </Field>
      <details open={Boolean(stored?.headers.length)}>
        <summary className="w-fit rounded text-muted">Advanced</summary>
        <HeaderRows headers={values.headers} onChange={(headers) => set('headers', headers)} />
      </details>
    </Form>
  );
}
