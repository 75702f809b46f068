import { Plus, RotateCw, ShieldQuestion, X } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { ServerStatus } from '../../../shared/launch.ts';
import type { ServerDraft } from '../../../shared/profile.ts';
import { counted } from '../../../shared/text.ts';
import type { UnagreedHeader } from '../../../shared/trust.ts';
import { BridgeSummary, BridgeTroubles, ReconnectButton, useBridges } from '../../bridge/bridge-state.tsx';
import { pier, useTopic } from '../../pier.ts';
import { Button } from '../../ui/button.tsx';
import { BOX } from '../../ui/choices.tsx';
import { ProblemCard } from '../../ui/problem-card.tsx';
import { offerUndo } from '../../ui/undo.tsx';
import { useAnswer } from '../../ui/use-answer.ts';
import { useAttempt } from '../../ui/use-attempt.ts';
import { ServerDialog, targetOf } from './server-dialog.tsx';
import { editProfile, type TabProps } from './use-profile-form.ts';

const OFF: ServerStatus = { name: '', state: 'disabled', tools: [] };

function Status({ status }: { status: ServerStatus | 'connecting' | undefined }): ReactNode {
  if (!status || status === 'connecting')
    return <span className="text-muted">{status ? 'Connecting…' : 'Not started'}</span>;
  const { state, tools } = status;
  if (state === 'connected') return <span className="text-good">Connected, {counted(tools.length, 'tool')}</span>;
  if (state === 'disabled') return <span className="text-muted">Off</span>;
  return <span className="text-bad">{state === 'needs-auth' ? 'Needs a key or a sign-in' : 'Failed'}</span>;
}

export function HeaderApproval({ header, onAllow }: { header: UnagreedHeader; onAllow(): void }): ReactNode {
  const { name, variables, origin } = header;
  return (
    <div className="my-1 mr-1.5 ml-5.75 flex items-center gap-2.5 rounded-lg border border-warn/30 bg-warn/5 py-1.5 pr-1.5 pl-2.5">
      <ShieldQuestion className="text-warn" />
      <p className="min-w-0 flex-1 wrap-anywhere">
        Its {name} header would send {variables.join(' and ')} to {origin}.
      </p>
      <Button aria-label={`Allow ${name} for ${origin}`} onClick={onAllow}>
        Allow
      </Button>
    </div>
  );
}

export function ServersTab({ profile: { name, mcp, pi } }: TabProps): ReactNode {
  /** `null` for a new one. */
  const [editing, setEditing] = useState<ServerDraft | null>();
  const [saves, setSaves] = useState(0); // A new secret changes nothing that a window can see.
  const { problem, run } = useAttempt();
  const bridges = useBridges(name);
  const install = useTopic('installs')?.find(({ id, isDefault }) => (pi ? id === pi : isDefault));
  const lack = install?.lacks.find((sentence) => sentence.includes('MCP'));
  const version = JSON.stringify([mcp, pi, saves, useTopic('trusted')]);
  const { value: report, problem: failure } = useAnswer(async (signal) => {
    const statuses = mcp.some(({ bridge }) => !bridge)
      ? await pier.call('profiles.serverStatus', { name }, { signal })
      : [];
    return { version, statuses };
  }, version);
  const { value: unagreed = [] } = useAnswer(() => pier.call('trust.unagreedHeaders', { profile: name }), version);

  const connectAgain = (): void => {
    setSaves(saves + 1);
    pier.call('bridges.reconnect', { profile: name }).catch(() => {}); // The outcome arrives as each one's status.
  };
  const save = async (servers: ServerDraft[]): Promise<void> => {
    await editProfile(name, { mcp: servers });
    connectAgain();
  };
  const allow = (header: UnagreedHeader): Promise<void> =>
    pier.call('trust.allowHeader', { profile: name, header }).finally(connectAgain);
  const remove = async (server: string): Promise<void> => {
    const token = await pier.call('profiles.removeServer', { name, server });
    offerUndo({ text: `Removed the MCP server “${server}”.`, token, place: { section: 'profiles', id: name } });
  };
  const replace = (server: ServerDraft): ServerDraft[] =>
    mcp.map((other) => (other.name === server.name ? server : other));

  return (
    <>
      {mcp.length === 0 && (
        <p className="text-muted">An MCP server gives the model more tools. They ask as any other tool does.</p>
      )}
      {mcp.length === 0 && lack && (
        <p className="text-warn">
          This profile runs pi {install?.version}. {lack}
        </p>
      )}
      <ul className={`${BOX} empty:hidden`}>
        {mcp.map((server) => {
          const isKnown = report?.version === version || failure;
          const status = isKnown ? report?.statuses.find((other) => other.name === server.name) : 'connecting';
          const bridge = bridges.find((other) => other.server === server.name);
          const detail = bridge
            ? !bridge.problem && [...bridge.tools, ...bridge.prompts.map((prompt) => `/${prompt}`)].join(', ')
            : typeof status === 'object' && (status.error ?? status.tools.join(', '));
          const waiting = unagreed.filter((header) => header.server === server.name);
          return (
            <li key={server.name} className="space-y-0.5 py-1.5 pr-1 pl-2.5">
              <div className="flex items-center gap-2.5">
                <input
                  type="checkbox"
                  aria-label={`Use ${server.name}`}
                  className="accent-accent"
                  checked={server.enabled}
                  onChange={({ target }) => run(() => save(replace({ ...server, enabled: target.checked })))}
                />
                <span className="font-medium">{server.name}</span>
                <span role="status" className="mr-auto text-xs">
                  {bridge ? <BridgeSummary status={bridge} /> : <Status status={server.enabled ? status : OFF} />}
                </span>
                {bridge && <ReconnectButton profile={name} status={bridge} />}
                <Button look="quiet" aria-label={`Edit ${server.name}`} onClick={() => setEditing(server)}>
                  Edit
                </Button>
                <Button
                  look="quiet"
                  className="-ml-2.5"
                  aria-label={`Remove ${server.name}`}
                  onClick={() => run(() => remove(server.name))}
                >
                  <X />
                </Button>
              </div>
              <p className="truncate pr-2 pl-5.75 font-mono text-xs text-muted">{targetOf(server)}</p>
              {waiting.map((header) => (
                <HeaderApproval key={header.name} header={header} onAllow={() => run(() => allow(header))} />
              ))}
              {detail && waiting.length === 0 && (
                <p className="line-clamp-4 pr-2 pl-5.75 text-xs wrap-anywhere text-muted select-text">{detail}</p>
              )}
              {bridge && waiting.length === 0 && (
                <div className="space-y-1 py-1 pr-1.5 pl-5.75 empty:hidden">
                  <BridgeTroubles status={bridge} here />
                </div>
              )}
            </li>
          );
        })}
      </ul>
      {problem && <ProblemCard problem={problem} here />}
      {failure?.code === 'crashed' && <ProblemCard problem={failure} here />}
      <div className="flex gap-2">
        <Button onClick={() => setEditing(null)}>
          <Plus /> Add a server
        </Button>
        {mcp.some(({ bridge }) => !bridge) && (
          <Button look="quiet" onClick={connectAgain}>
            <RotateCw /> Connect again
          </Button>
        )}
      </div>
      {editing !== undefined && (
        <ServerDialog
          stored={editing ?? undefined}
          onSave={(server) => save(editing ? replace(server) : [...mcp, server])}
          onClose={() => setEditing(undefined)}
        />
      )}
    </>
  );
}
