import { X } from 'lucide-react';
import type { ReactNode } from 'react';
import type { BridgeStatus } from '../../../shared/bridge.ts';
import type { ServerStatus } from '../../../shared/launch.ts';
import type { ServerDraft } from '../../../shared/profile.ts';
import { counted } from '../../../shared/text.ts';
import type { UnagreedHeader } from '../../../shared/trust.ts';
import { BridgeSummary, BridgeTroubles, ReconnectButton } from '../../bridge/bridge-state.tsx';
import { HeaderApproval } from '../../trust/header-approval.tsx';
import { Button } from '../../ui/button.tsx';
import { targetOf } from './server-dialog.tsx';

const OFF: ServerStatus = { name: '', state: 'disabled', tools: [] };

function Status({ status }: Pick<Props, 'status'>): ReactNode {
  if (!status || status === 'connecting')
    return <span className="text-muted">{status ? 'Connecting…' : 'Not started'}</span>;
  const { state, tools } = status;
  if (state === 'connected') return <span className="text-good">Connected, {counted(tools.length, 'tool')}</span>;
  if (state === 'disabled') return <span className="text-muted">Off</span>;
  return <span className="text-bad">{state === 'needs-auth' ? 'Needs a key or a sign-in' : 'Failed'}</span>;
}

interface Props {
  profile: string;
  server: ServerDraft;
  /** As pi's own client finds it. */
  status: ServerStatus | 'connecting' | undefined;
  /** For a server that Pier connects. */
  bridge: BridgeStatus | undefined;
  waiting: UnagreedHeader[];
  onSwitch(enabled: boolean): void;
  onEdit(): void;
  onRemove(): void;
  onAllow(header: UnagreedHeader): void;
}

function detailOf({ bridge, status }: Props): string | undefined {
  if (!bridge) return typeof status === 'object' ? (status.error ?? status.tools.join(', ')) : undefined;
  return bridge.problem ? undefined : [...bridge.tools, ...bridge.prompts.map((prompt) => `/${prompt}`)].join(', ');
}

export function ServerRow(props: Props): ReactNode {
  const { profile, server, status, bridge, waiting, onSwitch, onEdit, onRemove, onAllow } = props;
  const { name, enabled } = server;
  const detail = detailOf(props);
  return (
    <li className="space-y-0.5 py-1.5 pr-1 pl-2.5">
      <div className="flex items-center">
        <input
          type="checkbox"
          aria-label={`Use ${name}`}
          className="accent-accent"
          checked={enabled}
          onChange={({ target }) => onSwitch(target.checked)}
        />
        <p className="mx-2.5 flex min-w-0 flex-1 flex-wrap items-baseline gap-x-2.5">
          <span className="truncate font-medium">{name}</span>
          <span role="status" className="text-xs">
            {bridge ? <BridgeSummary status={bridge} /> : <Status status={enabled ? status : OFF} />}
          </span>
        </p>
        {bridge && <ReconnectButton profile={profile} status={bridge} />}
        <Button look="quiet" aria-label={`Edit ${name}`} onClick={onEdit}>
          Edit
        </Button>
        <Button look="quiet" aria-label={`Remove ${name}`} onClick={onRemove}>
          <X />
        </Button>
      </div>
      <div className="space-y-1.5 pr-1.5 pb-0.5 pl-5.75">
        <p className="truncate font-mono text-xs text-muted">{targetOf(server)}</p>
        {waiting.map((header) => (
          <HeaderApproval key={header.name} header={header} onAllow={() => onAllow(header)} />
        ))}
        {waiting.length === 0 && (
          <>
            {detail && <p className="line-clamp-4 text-xs wrap-anywhere text-muted select-text">{detail}</p>}
            {bridge && <BridgeTroubles status={bridge} here />}
          </>
        )}
      </div>
    </li>
  );
}
