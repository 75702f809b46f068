import { RotateCw } from 'lucide-react';
import type { ReactNode } from 'react';
import type { BridgeStatus } from '../../shared/bridge.ts';
import { counted } from '../../shared/text.ts';
import { ActionButton } from '../palette/action-button.tsx';
import { pier } from '../pier.ts';
import { ProblemCard } from '../ui/problem-card.tsx';
import { useFollowed } from '../ui/use-followed.ts';

export function useBridges(profile: string): BridgeStatus[] {
  return (
    useFollowed<BridgeStatus[]>((options) => pier.call('bridges.watch', { profile }, options), profile).value ?? []
  );
}

export function BridgeSummary({ status }: { status: BridgeStatus }): ReactNode {
  const { state, tools, prompts, resources } = status;
  if (state === 'connecting') return <span className="text-muted">Connecting…</span>;
  if (state === 'failed') return <span className="text-bad">Failed</span>;
  const others = [prompts.length && counted(prompts.length, 'prompt'), resources && counted(resources, 'resource')];
  return (
    <span className="text-good">
      {['Connected', counted(tools.length, 'tool'), ...others].filter(Boolean).join(', ')}
    </span>
  );
}

interface Props {
  profile: string;
  status: BridgeStatus;
}

export function ReconnectButton({ profile, status: { server, state } }: Props): ReactNode {
  // The outcome arrives as the server's status. A second press may cut short an attempt that hangs.
  const reconnect = (): void => void pier.call('bridges.reconnect', { profile, server }).catch(() => {});
  return (
    <ActionButton
      action={`Reconnect ${server} in ${profile}`}
      aria-label={`Reconnect ${server}`}
      title="Reconnect"
      look={state === 'failed' ? undefined : 'quiet'}
      className={state === 'failed' ? 'mr-2' : ''}
      onClick={reconnect}
    >
      <RotateCw /> <span className="narrow:sr-only">Reconnect</span>
    </ActionButton>
  );
}

/** `here` is for the profile's own page. */
export function BridgeTroubles({
  status: { problem, duplicates },
  here,
}: {
  status: BridgeStatus;
  here?: boolean;
}): ReactNode {
  return (
    <>
      {problem && <ProblemCard problem={problem} here={here} />}
      {duplicates.map((text) => (
        <p key={text} className="text-xs wrap-anywhere text-warn select-text">
          {text}
        </p>
      ))}
    </>
  );
}

/** Each bridged server of a profile. Nothing, if it has none. */
export function BridgeState({ profile }: { profile: string }): ReactNode {
  return useBridges(profile).map((status) => (
    <div key={status.server} className="space-y-1.5">
      <div className="flex flex-wrap items-center gap-x-2.5">
        <span className="max-w-full truncate font-medium">{status.server}</span>
        <span role="status" className="mr-auto text-xs">
          <BridgeSummary status={status} />
        </span>
        <ReconnectButton profile={profile} status={status} />
      </div>
      <div className="mr-2 mb-1.5 space-y-1.5 empty:hidden">
        <BridgeTroubles status={status} />
      </div>
    </div>
  ));
}
