import { Plus, RotateCw } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { hasUnbridged, type ServerDraft } from '../../../shared/profile.ts';
import { profilePlace } from '../../../shared/profile-parts.ts';
import type { UnagreedHeader } from '../../../shared/trust.ts';
import { useBridges } from '../../bridge/bridge-state.tsx';
import { pier, useTopic } from '../../pier.ts';
import { Button } from '../../ui/button.tsx';
import { BOX } from '../../ui/choices.tsx';
import { FailureCard } from '../../ui/failure-card.tsx';
import { ProblemCard } from '../../ui/problem-card.tsx';
import { offerUndo } from '../../ui/undo.tsx';
import { useAnswer } from '../../ui/use-answer.ts';
import { useAttempt } from '../../ui/use-attempt.ts';
import { ServerDialog } from './server-dialog.tsx';
import { ServerRow } from './server-row.tsx';
import { editProfile, type PartProps } from './use-profile-form.ts';

export function ServersPart({ profile: { name, mcp, pi } }: PartProps): ReactNode {
  /** `null` for a new one. */
  const [editing, setEditing] = useState<ServerDraft | null>();
  const [saves, setSaves] = useState(0); // A new secret changes nothing that a window can see.
  const { problem, run } = useAttempt();
  const bridges = useBridges(name);
  const install = useTopic('installs')?.find(({ id, isDefault }) => (pi ? id === pi : isDefault));
  const lack = install?.lacks.find((sentence) => sentence.includes('MCP'));
  const version = JSON.stringify([mcp, pi, saves, useTopic('trusted')]);
  const { value: report, problem: failure } = useAnswer(async (signal) => {
    const statuses = hasUnbridged(mcp) ? await pier.call('profiles.serverStatus', { name }, { signal }) : [];
    return { version, statuses };
  }, version);
  const { value: unagreed = [] } = useAnswer(() => pier.call('trust.unagreedHeaders', { profile: name }), version);
  const isKnown = report?.version === version || failure;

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
    offerUndo({ text: `Removed the MCP server “${server}”.`, token, place: profilePlace(name, 'MCP servers') });
  };
  const replace = (server: ServerDraft): ServerDraft[] =>
    mcp.map((other) => (other.name === server.name ? server : other));

  return (
    <>
      {mcp.length === 0 && <p className="text-muted">No servers yet. Their tools will ask as any other tool does.</p>}
      {mcp.length === 0 && lack && (
        <p className="text-warn">
          This profile runs pi {install?.version}. {lack}
        </p>
      )}
      <ul className={`${BOX} empty:hidden`}>
        {mcp.map((server) => (
          <ServerRow
            key={server.name}
            profile={name}
            server={server}
            status={isKnown ? report?.statuses.find((other) => other.name === server.name) : 'connecting'}
            bridge={bridges.find((other) => other.server === server.name)}
            waiting={unagreed.filter((header) => header.server === server.name)}
            onSwitch={(enabled) => run(() => save(replace({ ...server, enabled })))}
            onEdit={() => setEditing(server)}
            onRemove={() => run(() => remove(server.name))}
            onAllow={(header) => run(() => allow(header))}
          />
        ))}
      </ul>
      {problem && <FailureCard problem={problem} />}
      {failure?.code === 'crashed' && <ProblemCard problem={failure} here />}
      <div className="flex gap-2">
        <Button onClick={() => setEditing(null)}>
          <Plus /> Add a server
        </Button>
        {hasUnbridged(mcp) && (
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
