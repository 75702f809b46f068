import { type ReactNode, useState } from 'react';
import { useAction } from '../palette/actions.ts';
import { pier, useTopic } from '../pier.ts';
import { useAttempt } from '../ui/use-attempt.ts';

/** Follows a conversation's notice that a bridged server cannot be used. */
export function ReconnectLink({ conversation }: { conversation: string }): ReactNode {
  const profile = useTopic('conversations')?.find(({ id }) => id === conversation)?.profile;
  const [outcome, setOutcome] = useState<'connected' | 'failed'>();
  const { isBusy, problem, run } = useAttempt();
  const reconnect = (): void =>
    run(async () => {
      const statuses = await pier.call('bridges.reconnect', { profile: profile ?? '' });
      setOutcome(statuses.every(({ state }) => state === 'connected') ? 'connected' : 'failed');
    });
  const canReconnect = profile && outcome !== 'connected';
  useAction('Reconnect the MCP servers', canReconnect ? reconnect : undefined);

  const said = { connected: 'Connected. The next prompt has its tools.', failed: 'It still fails.', none: '' };
  return (
    <>
      {canReconnect && (
        <button type="button" className="ml-2 font-medium text-accent" onClick={reconnect}>
          Reconnect
        </button>
      )}
      <span role="status" className={`ml-2 ${outcome === 'connected' ? 'text-good' : ''}`}>
        {isBusy ? 'Connecting…' : (problem?.message ?? said[outcome ?? 'none'])}
      </span>
    </>
  );
}
