import { Plus, X } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { HttpToolDraft } from '../../shared/profile.ts';
import { profilePlace } from '../../shared/profile-parts.ts';
import { isProposalTool } from '../../shared/receipts.ts';
import type { UnagreedHeader } from '../../shared/trust.ts';
import { ActionButton } from '../palette/action-button.tsx';
import { pier, useTopic } from '../pier.ts';
import { editProfile, type PartProps } from '../profiles/parts/use-profile-form.ts';
import { HeaderApproval } from '../trust/header-approval.tsx';
import { BOX, Group } from '../ui/choices.tsx';
import { FailureCard } from '../ui/failure-card.tsx';
import { offerUndo } from '../ui/undo.tsx';
import { useAnswer } from '../ui/use-answer.ts';
import { useAttempt } from '../ui/use-attempt.ts';
import { ProposalCard } from './proposal-card.tsx';
import { ReceiptTools } from './receipt-tools.tsx';
import { ToolDialog } from './tool-dialog.tsx';

const MAX_PROPOSALS = 20;

/** Here too, since a sub-agent's and a terminal's have no card in any transcript that is open. */
function WaitingProposals({ profile }: { profile: string }): ReactNode {
  const version = JSON.stringify([profile, useTopic('status')?.runningTurns]);
  const { value: waiting = [] } = useAnswer(() => pier.call('proposals.list', { profile }), version);
  const more = waiting.length > MAX_PROPOSALS ? `The newest ${MAX_PROPOSALS} of ${waiting.length}.` : undefined;
  return (
    waiting.length > 0 && (
      <Group label="Proposals" help={more}>
        {waiting.slice(0, MAX_PROPOSALS).map(({ id }) => (
          <ProposalCard key={id} id={id} />
        ))}
      </Group>
    )
  );
}

export function HttpToolsPart({ profile }: PartProps): ReactNode {
  const { name, http_tools: tools, receipt_tools } = profile;
  /** `null` for a new one. */
  const [editing, setEditing] = useState<HttpToolDraft | null>();
  const [allowed, setAllowed] = useState(0);
  const { problem, run } = useAttempt();
  const version = JSON.stringify([name, tools, allowed]);
  const { value: unagreed = [] } = useAnswer(() => pier.call('trust.unagreedHeaders', { profile: name }), version);

  const others = tools.filter((tool) => tool.name !== editing?.name);
  const save = (saved: HttpToolDraft): Promise<unknown> =>
    editProfile(name, {
      http_tools: editing ? tools.map((tool) => (tool.name === saved.name ? saved : tool)) : [...tools, saved],
    });
  const allow = (header: UnagreedHeader): Promise<void> =>
    pier.call('trust.allowHeader', { profile: name, header }).finally(() => setAllowed(allowed + 1));
  const remove = async (tool: string): Promise<void> => {
    const token = await pier.call('httpTools.remove', { profile: name, tool });
    offerUndo({ text: `Removed the tool “${tool}”.`, token, place: profilePlace(name, 'HTTP tools') });
  };

  return (
    <>
      <div className="space-y-2">
        {tools.length === 0 && (
          <p className="text-muted">No tools yet. Pier makes each call for the model, and keeps the token from it.</p>
        )}
        <ul className={`${BOX} empty:hidden`}>
          {tools.map((tool) => (
            <li key={tool.name} className="py-1.5 pr-1 pl-2.5">
              <div className="flex items-center gap-2.5">
                <span className="truncate font-medium">{tool.name}</span>
                <span className="mr-auto shrink-0 text-xs text-muted">
                  {isProposalTool(tool.name) ? 'Proposes' : receipt_tools.includes(tool.name) && 'Gives receipts'}
                </span>
                <ActionButton
                  action={`Edit the tool ${tool.name}`}
                  look="quiet"
                  aria-label={`Edit ${tool.name}`}
                  onClick={() => setEditing(tool)}
                >
                  Edit
                </ActionButton>
                <ActionButton
                  action={`Remove the tool ${tool.name}`}
                  look="quiet"
                  className="-ml-2.5"
                  aria-label={`Remove ${tool.name}`}
                  onClick={() => run(() => remove(tool.name))}
                >
                  <X />
                </ActionButton>
              </div>
              <p className="truncate pr-2 text-muted">{tool.description}</p>
              <p className="truncate pr-2 font-mono text-xs leading-5 text-muted">
                {tool.method} {tool.url}
              </p>
              {unagreed
                .filter(({ server }) => server === `http_tools.${tool.name}`)
                .map((header) => (
                  <HeaderApproval key={header.name} header={header} onAllow={() => run(() => allow(header))} />
                ))}
            </li>
          ))}
        </ul>
        {problem && <FailureCard problem={problem} />}
        <ActionButton action="Add an HTTP tool" className="mt-1" onClick={() => setEditing(null)}>
          <Plus /> Add a tool
        </ActionButton>
      </div>
      <hr className="border-line" />
      <ReceiptTools profile={profile} />
      <WaitingProposals profile={name} />
      {editing !== undefined && (
        <ToolDialog
          stored={editing ?? undefined}
          taken={others.map((tool) => tool.name)}
          onSave={save}
          onClose={() => setEditing(undefined)}
        />
      )}
    </>
  );
}
