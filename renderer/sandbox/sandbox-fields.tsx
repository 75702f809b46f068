import { type ReactNode, useState } from 'react';
import type { Sandbox } from '../../shared/sandbox.ts';
import { ActionButton } from '../palette/action-button.tsx';
import { useAction } from '../palette/actions.ts';
import { editProfile, type TabProps } from '../profiles/tabs/use-profile-form.ts';
import { Group, LIST, Tick } from '../ui/choices.tsx';
import { ProblemCard } from '../ui/problem-card.tsx';
import { useAttempt } from '../ui/use-attempt.ts';
import { SandboxDialog } from './sandbox-dialog.tsx';

function Summary({ sandbox: { hosts = [], write = [], hide = [] } }: { sandbox: Sandbox }): ReactNode {
  const rows = {
    Network: hosts.length > 0 ? hosts : ['None'],
    Writable: ['The working folder', ...write],
    Hidden: ['The keychain, Pier’s data, sign-ins, SSH and cloud keys', ...hide],
    'Not covered': ['Extensions and MCP servers, which run as you'],
  };
  return (
    <dl className={LIST}>
      {Object.entries(rows).map(([term, values]) => (
        <div key={term} className="flex gap-2.5 px-2.5 py-1.5">
          <dt className="w-22 shrink-0 text-muted">{term}</dt>
          <dd className="min-w-0 wrap-anywhere select-text">{values.join(', ')}</dd>
        </div>
      ))}
    </dl>
  );
}

/** Saves by itself, apart from any form on its tab. */
export function SandboxFields({ profile: { name, sandbox } }: TabProps): ReactNode {
  const [isEditing, setEditing] = useState(false);
  /** So that a slip of the mouse does not lose the lists. */
  const [before, setBefore] = useState<Sandbox>({});
  const { problem, runAlongside } = useAttempt();
  const toggle = (): void => {
    if (sandbox) setBefore(sandbox);
    runAlongside(() => editProfile(name, { sandbox: sandbox ? null : before }));
  };
  useAction(`Switch the sandbox ${sandbox ? 'off' : 'on'}`, toggle);

  return (
    <Group
      label="Sandbox"
      help={
        sandbox
          ? undefined
          : 'Keeps writes in the working folder, the network to hosts that you list, and your keys out of reach.'
      }
    >
      <div className="flex min-h-7 items-center justify-between gap-2">
        <Tick isOn={Boolean(sandbox)} onChange={toggle}>
          Run commands and file tools in a sandbox
        </Tick>
        {sandbox && (
          <ActionButton action="Edit the sandbox’s hosts and folders" onClick={() => setEditing(true)}>
            Hosts and folders…
          </ActionButton>
        )}
      </div>
      {sandbox && <Summary sandbox={sandbox} />}
      {problem && <ProblemCard problem={problem} here />}
      {sandbox && isEditing && <SandboxDialog profile={name} stored={sandbox} onClose={() => setEditing(false)} />}
    </Group>
  );
}
