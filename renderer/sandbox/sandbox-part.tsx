import { type ReactNode, useState } from 'react';
import type { Sandbox } from '../../shared/sandbox.ts';
import { ActionButton } from '../palette/action-button.tsx';
import { useAction } from '../palette/actions.ts';
import { editProfile, type PartProps } from '../profiles/parts/use-profile-form.ts';
import { ExplainedTick } from '../ui/explained-tick.tsx';
import { FactList } from '../ui/fact-list.tsx';
import { FailureCard } from '../ui/failure-card.tsx';
import { useAttempt } from '../ui/use-attempt.ts';
import { SandboxDialog } from './sandbox-dialog.tsx';

function Summary({ sandbox: { hosts = [], write = [], hide = [] } }: { sandbox: Sandbox }): ReactNode {
  const facts = {
    Network: hosts.join(', ') || 'None',
    Writable: ['The working folder', ...write].join(', '),
    Hidden: ['The keychain, Pier’s data, sign-ins, SSH and cloud keys', ...hide].join(', '),
    'Not covered': 'Extensions and MCP servers, which run as you',
  };
  return <FactList facts={facts} />;
}

export function SandboxPart({ profile: { name, sandbox } }: PartProps): ReactNode {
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
    <>
      <ExplainedTick
        label="Run commands and file tools in a sandbox"
        help="Keeps writes in the working folder, the network to hosts that you list, and your keys out of reach."
        isOn={Boolean(sandbox)}
        onChange={toggle}
      />
      {sandbox && (
        <>
          <Summary sandbox={sandbox} />
          <ActionButton action="Edit the sandbox’s hosts and folders" onClick={() => setEditing(true)}>
            Hosts and folders…
          </ActionButton>
        </>
      )}
      {problem && <FailureCard problem={problem} />}
      {sandbox && isEditing && <SandboxDialog profile={name} stored={sandbox} onClose={() => setEditing(false)} />}
    </>
  );
}
