import { Check } from 'lucide-react';
import { type ReactNode, useEffect, useRef, useState } from 'react';
import { type Problem, problemOf } from '../../shared/problem.ts';
import type { ProfileView } from '../../shared/profile.ts';
import type { HostReport, Remote } from '../../shared/remote.ts';
import { joinWords } from '../../shared/shell-words.ts';
import { ActionButton } from '../palette/action-button.tsx';
import { pier } from '../pier.ts';
import { splitWords } from '../profiles/command-words.ts';
import { Busy } from '../ui/busy.tsx';
import { inPlainWords } from '../ui/field-names.ts';
import { Field } from '../ui/form.tsx';
import { ProblemCard } from '../ui/problem-card.tsx';

export type HostForm = Record<'host' | 'port' | 'node' | 'command', string>;

export function hostFormOf(remote: Remote | undefined): HostForm {
  const { host = '', port = '', node = '', command = [] } = remote ?? {};
  return { host, port: String(port), node, command: joinWords(command) };
}

/** With no host, the profile runs on this machine. */
export function remoteOf({ host, port, node, command }: HostForm, stored: Remote | undefined): Remote | null {
  if (!host.trim()) return null;
  const given = {
    keep_alive_seconds: stored?.keep_alive_seconds,
    port: port.trim() ? Number(port) || 0 : undefined,
    node: node.trim() || undefined,
    command: command.trim() ? splitWords(command, 'ssh') : undefined,
  };
  return { host: host.trim(), ...Object.fromEntries(Object.entries(given).filter(([, value]) => value !== undefined)) };
}

interface Props {
  profile: ProfileView;
  cwd: string;
  value: HostForm;
  onChange(value: HostForm): void;
}

type Outcome = { isBusy?: boolean; report?: HostReport; problem?: Problem };

/** What a check found holds only for the fields as they were. */
function useHostCheck({ profile, cwd, value }: Props): Outcome & { start(): void; cancel(): void } {
  const [outcome, setOutcome] = useState<Outcome & { of?: string }>({});
  const running = useRef<AbortController>(undefined);
  const fields = JSON.stringify([profile.name, cwd, value]);
  useEffect(() => () => running.current?.abort(), []);
  const cancel = (): void => {
    running.current?.abort();
    setOutcome({});
  };
  const start = async (): Promise<void> => {
    cancel();
    running.current = new AbortController();
    const { signal } = running.current;
    setOutcome({ of: fields, isBusy: true });
    try {
      const input = {
        name: profile.name,
        ssh: remoteOf(value, profile.ssh) ?? { host: '' },
        cwd: cwd.trim() || undefined,
      };
      setOutcome({ of: fields, report: await pier.call('remotes.check', input, { signal }) });
    } catch (error) {
      if (!signal.aborted) setOutcome({ of: fields, problem: problemOf(error) });
    }
  };
  return { ...(outcome.of === fields && outcome), start: () => void start(), cancel };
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

export function HostFields(props: Props): ReactNode {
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
      <Field name="ssh" label="Host" help="An SSH host on which pi and its tools run. Your keys stay on this machine.">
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
      {problem && <ProblemCard problem={inPlainWords(problem)} here />}
      {host && (
        <details open={startsOpen}>
          <summary className="w-fit text-muted">Connection options</summary>
          <div className="grid grid-cols-2 gap-3 pt-2">
            <Field name="port" label="Port">
              {(control) => input('port', 'As in your SSH configuration', control)}
            </Field>
            <Field name="node" label="Node’s path there">
              {(control) => input('node', 'Found by Pier', control)}
            </Field>
            <div className="col-span-2">
              <Field name="command" label="Container command" help="In place of ssh. The host is then only a name.">
                {(control) => input('command', 'docker exec -i my-container', control)}
              </Field>
            </div>
          </div>
        </details>
      )}
    </div>
  );
}
