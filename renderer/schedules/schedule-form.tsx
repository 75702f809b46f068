import { type ReactNode, use } from 'react';
import { DEFAULT_RUN_SECONDS, SCHEDULE_DEFAULTS } from '../../shared/schedule.ts';
import { VALUE_NAMES } from '../../shared/schedule-template.ts';
import { type ScheduleView, schedulePlace } from '../../shared/schedule-view.ts';
import { LIMIT_LABELS } from '../budgets/limit-labels.ts';
import { goTo, NEW, pier, useTopic } from '../pier.ts';
import { Group } from '../ui/choices.tsx';
import { Disclosure } from '../ui/disclosure.tsx';
import { Field, Form } from '../ui/form.tsx';
import { TextArea } from '../ui/text-area.tsx';
import { TabForm, tabForm, useEdits } from '../ui/use-edits.ts';
import { changesFrom, fieldsOf, NEW_SCHEDULE, type NumberName, valuesOf } from './form-values.ts';
import { type FormEdits, TimingFields, ZoneField } from './timing-fields.tsx';

/** A problem with a field under Advanced shows by the button, since that part may be folded away. */
const FIELDS = ['profile', 'name', 'prompt', 'every_seconds', 'cron'];
const NEW_FORM = tabForm({ section: 'schedules', id: NEW });

interface NumbersProps {
  edits: FormEdits;
  labels: Partial<Record<NumberName, string>>;
  placeholders?: Partial<Record<NumberName, number>>;
}

function Numbers({ edits, labels, placeholders }: NumbersProps): ReactNode {
  return (
    <div className="grid auto-cols-fr grid-flow-col narrow:grid-flow-row narrow:grid-cols-2 items-end gap-3 [&_label]:font-normal [&_label]:text-muted">
      {(Object.entries(labels) as [NumberName, string][]).map(([name, label]) => (
        <Field key={name} name={`${name} box`} label={label}>
          {(control) => (
            <input
              {...control}
              type="number"
              min="0"
              step={/_(tokens|runs)$/.test(name) ? '1' : 'any'}
              placeholder={String(placeholders?.[name] ?? 'No limit')}
              {...edits.bind(name)}
            />
          )}
        </Field>
      ))}
    </div>
  );
}

function Advanced({ edits, timeout }: { edits: FormEdits; timeout: number }): ReactNode {
  return (
    <Disclosure title="Advanced">
      <Field name="cwd" label="Folder" help="A change of folder starts a fresh conversation.">
        {(control) => <input {...control} placeholder="The profile’s" {...edits.bind('cwd')} />}
      </Field>
      {edits.values.kind !== 'cron' && <ZoneField edits={edits} />}
      <Group label="Time limits" help="An approval that nobody answers in time is refused, and the run goes on.">
        <Numbers
          edits={edits}
          labels={{ timeout_seconds: 'Seconds for a run', approval_seconds: 'Seconds for an approval' }}
          placeholders={{ timeout_seconds: timeout, approval_seconds: SCHEDULE_DEFAULTS.approval_seconds }}
        />
      </Group>
      <Group label="Start a fresh conversation after" help="It gets a short note on the last one.">
        <Numbers edits={edits} labels={{ rotate_runs: 'Runs', rotate_tokens: 'Tokens', rotate_hours: 'Hours' }} />
      </Group>
    </Disclosure>
  );
}

/** With no schedule, it adds one. */
export function ScheduleForm({ schedule }: { schedule?: ScheduleView }): ReactNode {
  const profiles = useTopic('profiles')?.filter(({ path }) => path) ?? [];
  const preferred = useTopic('settings')?.profile;
  const first = profiles.find(({ name }) => name === preferred) ?? profiles[0];
  const stored = schedule?.fields ?? NEW_SCHEDULE;
  const edits = useEdits(use(TabForm) || NEW_FORM, valuesOf(stored));
  const naming = useEdits(`${NEW_FORM}name`, { profile: first?.name ?? '', name: '' });
  const { profile, name } = schedule ?? naming.values;
  const timeout = profiles.find((one) => one.name === profile)?.timeout_seconds ?? DEFAULT_RUN_SECONDS;

  const add = async (): Promise<void> => {
    const added = await pier.call('schedules.add', {
      profile,
      name: name.trim() || undefined,
      ...fieldsOf(edits.values),
    });
    naming.reset();
    goTo(schedulePlace(added));
  };
  const save = (): Promise<unknown> =>
    pier.call('schedules.edit', { profile, name, ...changesFrom(stored, edits.values) });
  return (
    <Form
      fields={FIELDS}
      submitLabel={schedule ? 'Save' : 'Add schedule'}
      onSubmit={() => (schedule ? save() : add()).then(edits.reset)}
    >
      {!schedule && (
        <div className="grid grid-cols-2 gap-3">
          <Field name="profile" label="Profile">
            {(control) => (
              <select {...control} {...naming.bind('profile')}>
                {profiles.map((one) => (
                  <option key={one.name}>{one.name}</option>
                ))}
              </select>
            )}
          </Field>
          <Field name="name" label="Name">
            {(control) => <input {...control} placeholder="heartbeat" {...naming.bind('name')} />}
          </Field>
        </div>
      )}
      <Field name="prompt" label="Prompt" help={`Each run fills in ${VALUE_NAMES.join(', ')}.`}>
        {(control) => (
          <TextArea
            {...control}
            rows={3}
            placeholder="Summarize what has changed since {{last_run}}."
            {...edits.bind('prompt')}
          />
        )}
      </Field>
      <TimingFields edits={edits} />
      <Group
        label="Limits"
        help="A run stops at the first limit that it reaches. Only tokens count for a model with no prices."
      >
        <Numbers edits={edits} labels={LIMIT_LABELS} />
      </Group>
      <Advanced edits={edits} timeout={timeout} />
    </Form>
  );
}
