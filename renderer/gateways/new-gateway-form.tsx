import { Check } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { Discovery, HeaderRow, KeyEntry, Preset } from '../../shared/gateway.ts';
import { typedModelIds } from '../../shared/gateway-text.ts';
import { nameFromUrl, URL_PLACEHOLDER, withScheme } from '../../shared/gateway-url.ts';
import type { ApiKind } from '../../shared/models.ts';
import { freeName } from '../../shared/name.ts';
import { counted } from '../../shared/text.ts';
import { goTo, pier, useTopic } from '../pier.ts';
import { Tick } from '../ui/choices.tsx';
import { Disclosure } from '../ui/disclosure.tsx';
import { filledRows } from '../ui/entry-rows.tsx';
import { CONTROL, Field, Form } from '../ui/form.tsx';
import { useEdits } from '../ui/use-edits.ts';
import { useJob } from '../ui/use-job.ts';
import { API_LABELS, ApiField } from './api-field.tsx';
import { addProfileOn } from './first-profile.ts';
import { HeaderRows } from './header-rows.tsx';
import { KeyField, NO_KEY, typedKey } from './key-field.tsx';
import { SearchProgress } from './search-progress.tsx';

interface Values {
  baseUrl: string;
  key: KeyEntry;
  api?: ApiKind;
  headers: HeaderRow[];
  models: string;
  /** Until it is typed, it is suggested. */
  id?: string;
  addsProfile: boolean;
  model?: string;
}

function Found({ found: { models, baseUrl, api, note } }: { found: Discovery }): ReactNode {
  return (
    <div role="status" className="flex gap-2.5 rounded-lg border border-line bg-panel px-3 py-2.5">
      <Check className="mt-0.5 text-good" />
      <div className="min-w-0 space-y-0.5 wrap-anywhere">
        <p className="font-medium">Found {counted(models.length, 'model')}</p>
        <p className="text-muted">
          {API_LABELS[api]} at {baseUrl}
        </p>
        {note && <p className="text-warn">{note}</p>}
      </div>
    </div>
  );
}

/** The key is sent only when the user submits, never while a URL is half typed. */
export function NewGatewayForm({ preset, onAdded }: { preset?: Preset; onAdded(): void }): ReactNode {
  // Each preset has edits of its own, so that a key typed for one provider is not offered to the next.
  const { values, set, bind, reset } = useEdits<Values>(`new gateway ${preset?.id ?? ''}`, {
    baseUrl: preset?.endpoint?.baseUrl ?? '',
    key: NO_KEY,
    headers: [],
    models: '',
    addsProfile: true,
  });
  const taken = useTopic('gateways')?.map(({ id }) => id) ?? [];
  const search = useJob<number>();
  const [answer, setAnswer] = useState<{ to: string; found?: Discovery }>();
  const [showsAdvanced, setShowsAdvanced] = useState(values.headers.length > 0 || values.models !== '');

  const { baseUrl, api, addsProfile } = values;
  const endpoint = {
    preset: preset?.id,
    baseUrl: withScheme(baseUrl),
    api,
    key: typedKey(values.key),
    headers: filledRows(values.headers),
  };
  const question = JSON.stringify(endpoint);
  const found = answer?.to === question ? answer.found : undefined;
  const byHand = typedModelIds(values.models);
  const ids = [...new Set([...byHand, ...(found?.models.map(({ id }) => id) ?? [])])];
  const id = values.id ?? found?.id ?? freeName(preset?.gatewayName ?? nameFromUrl(baseUrl), taken);
  const model = ids.find((candidate) => candidate === values.model) ?? byHand[0] ?? found?.defaultModel ?? '';

  const find = async (): Promise<void> => {
    const call = search.run((options) => pier.call('gateways.discover', endpoint, options));
    const result = await call.catch((error) => {
      if (['not_found', 'forbidden', 'model'].includes(error.problem?.code)) setShowsAdvanced(true);
      throw error;
    });
    setAnswer({ to: question, found: result });
  };
  const add = async (): Promise<void> => {
    const saved = await pier.call('gateways.save', {
      ...endpoint,
      ...found,
      mode: 'add',
      id,
      models: [...byHand, ...(found?.models ?? [])],
    });
    if (addsProfile) await addProfileOn(saved.id, model);
    reset();
    onAdded();
    goTo({ section: 'gateways', id: saved.id });
  };

  const isReady = ids.length > 0;
  return (
    <Form
      isSilent
      fields={['id', 'baseUrl', 'key']}
      submitLabel={isReady ? 'Add gateway' : 'Find models'}
      onSubmit={isReady ? add : find}
    >
      <Field
        name="baseUrl"
        label="URL"
        help={baseUrl.match(URL_PLACEHOLDER) ? 'Replace each part in braces with your own.' : undefined}
      >
        {(control) => (
          <input {...control} {...bind('baseUrl')} autoFocus placeholder="https://gateway.example.com/v1" />
        )}
      </Field>
      <KeyField value={values.key} onChange={(key) => set('key', key)} />
      <Disclosure
        title="Advanced"
        open={showsAdvanced}
        onToggle={({ currentTarget }) => setShowsAdvanced(currentTarget.open)}
      >
        <Field name="models" label="Models by hand" help="For a gateway with no list. Separate their ids with commas.">
          {(control) => <input {...control} {...bind('models')} />}
        </Field>
        <ApiField value={api} isOptional onChange={(kind) => set('api', kind)} />
        <HeaderRows headers={values.headers} onChange={(headers) => set('headers', headers)} />
      </Disclosure>
      <SearchProgress search={search} />
      {found && <Found found={found} />}
      {isReady && (
        <div className="grid items-start grid-cols-2 gap-3 narrow:grid-cols-1">
          <Field name="id" label="Name">
            {(control) => <input {...control} value={id} onChange={({ target }) => set('id', target.value)} />}
          </Field>
          <div className="space-y-1.5">
            <Tick isOn={addsProfile} onChange={(isOn) => set('addsProfile', isOn)}>
              <span className="font-medium">Also add a profile on</span>
            </Tick>
            <select
              aria-label="Model of the profile"
              className={`${CONTROL} disabled:opacity-50`}
              disabled={!addsProfile}
              {...bind('model')}
              value={model}
            >
              {ids.map((option) => (
                <option key={option}>{option}</option>
              ))}
            </select>
          </div>
        </div>
      )}
    </Form>
  );
}
