import { Check } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { withoutUndefined } from '../../shared/fields.ts';
import { type Problem, problemOf } from '../../shared/problem.ts';
import type { ProfileView } from '../../shared/profile.ts';
import type { HostReport, Remote } from '../../shared/remote.ts';
import { joinWords } from '../../shared/shell-words.ts';
import { ActionButton } from '../palette/action-button.tsx';
import { pier } from '../pier.ts';
import { splitWords } from '../profiles/command-words.ts';
import { FolderField } from '../profiles/common-fields.tsx';
import { type PartProps, useProfileForm } from '../profiles/parts/use-profile-form.ts';
import { Busy } from '../ui/busy.tsx';
import { Disclosure } from '../ui/disclosure.tsx';
import { FailureCard } from '../ui/failure-card.tsx';
import { inPlainWords } from '../ui/field-names.ts';
import { Field, Form } from '../ui/form.tsx';
import { useJob } from '../ui/use-job.ts';

type HostForm = Record<'host' | 'port' | 'node' | 'command', string>;

function hostFormOf(remote: Remote | undefined): HostForm {
  const { host = '', port = '', node = '', command = [] } = remote ?? {};
  return { host, port: String(port), node, command: joinWords(command) };
}

/** With no host, the profile runs on this machine. */
function remoteOf({ host, port, node, command }: HostForm, stored: Remote | undefined): Remote | null {
  if (!host.trim()) return null;
  const given = {
    keep_alive_seconds: stored?.keep_alive_seconds,
    port: port.trim() ? Number(port) || 0 : undefined,
    node: node.trim() || undefined,
    command: command.trim() ? splitWords(command, 'ssh') : undefined,
  };
  return { host: host.trim(), ...withoutUndefined(given) };
}

interface Props {
  profile: ProfileView;
  cwd: string;
  value: HostForm;
  onChange(value: HostForm): void;
}

interface HostCheck {
  report?: HostReport;
  problem?: Problem;
  isBusy: boolean;
  start(): void;
  cancel(): void;
}

/** What a check found holds only for the fields as they were. */
function useHostCheck({ profile: { name, ssh }, cwd, value }: Props): HostCheck {
  const [outcome, setOutcome] = useState<Pick<HostCheck, 'report' | 'problem'> & { of?: string }>({});
  const job = useJob<never>();
  const fields = JSON.stringify([name, cwd, value]);
  const start = (): void => {
    setOutcome({ of: fields });
    job
      .run(({ signal }) =>
        pier.call(
          'remotes.check',
          { name, ssh: remoteOf(value, ssh) ?? { host: '' }, cwd: cwd.trim() || undefined },
          { signal },
        ),
      )
      .then((report) => report && setOutcome({ of: fields, report }))
      .catch((error) => setOutcome({ of: fields, problem: problemOf(error) }));
  };
  const isCurrent = outcome.of === fields;
  return { ...(isCurrent && outcome), isBusy: isCurrent && job.isRunning, start, cancel: job.cancel };
}

function Report({ system, node, cwd, pi, hasPi }: HostReport): ReactNode {
  return (
    <p role="status" className="flex gap-2 wrap-anywhere">
      <Check className="mt-0.5 text-good" />
      <span>
        Connected: {system}, Node {node}. pi {pi} {hasPi ? 'is there' : 'will be sent when it is first needed'}.
        <span className="block text-xs text-muted">It will work in {cwd}</span>
      </span>
    </p>
  );
}

function HostFields(props: Props): ReactNode {
  const { value, onChange } = props;
  const { isBusy, report, problem, start, cancel } = useHostCheck(props);
  const [startsOpen] = useState(Boolean(value.port || value.node || value.command));
  const host = value.host.trim();
  const input = (name: keyof HostForm, placeholder: string, control: object): ReactNode => (
    <input
      {...control}
      spellCheck={false}
      value={value[name]}
      placeholder={placeholder}
      onChange={({ target }) => onChange({ ...value, [name]: target.value })}
    />
  );
  return (
    <div className="space-y-2">
      <Field name="ssh" label="Host" help="A name that `ssh` knows, or user@host. Your keys stay on this machine.">
        {(control) => (
          <div className="flex items-center gap-2">
            {input('host', 'This machine', control)}
            {host && (
              <ActionButton action="Check the connection to the host" className="h-8" onClick={start}>
                Check connection
              </ActionButton>
            )}
          </div>
        )}
      </Field>
      {isBusy && <Busy onCancel={cancel}>Connecting to {host}…</Busy>}
      {report && <Report {...report} />}
      {problem && <FailureCard problem={problem} reword={inPlainWords} />}
      {host && (
        <Disclosure title="Connection options" open={startsOpen}>
          <div className="grid gap-3 grid-cols-2 narrow:grid-cols-1">
            <Field name="port" label="Port">
              {(control) => input('port', 'As in your SSH configuration', control)}
            </Field>
            <Field name="node" label="Node’s path there">
              {(control) => input('node', 'Found by Pier', control)}
            </Field>
            <div className="col-span-full">
              <Field name="command" label="Container command" help="In place of ssh. The host is then only a name.">
                {(control) => input('command', 'docker exec -i my-container', control)}
              </Field>
            </div>
          </div>
        </Disclosure>
      )}
    </div>
  );
}

/** The folder is here too, since a path means something else on another machine. */
export function HostPart({ profile }: PartProps): ReactNode {
  const stored = { ssh: hostFormOf(profile.ssh), cwd: profile.cwd ?? '' };
  const { values, set, save } = useProfileForm(profile, stored, (form) => ({
    ssh: remoteOf(form.ssh, profile.ssh),
    cwd: form.cwd.trim() || null,
  }));
  return (
    <Form fields={['ssh', 'cwd']} submitLabel="Save" onSubmit={save}>
      <HostFields profile={profile} cwd={values.cwd} value={values.ssh} onChange={(form) => set('ssh', form)} />
      <FolderField value={values.cwd} host={values.ssh.host.trim()} onChange={(text) => set('cwd', text)} />
    </Form>
  );
}
