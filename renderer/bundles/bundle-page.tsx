import { RefreshCw } from 'lucide-react';
import { type ReactNode, useEffect, useState } from 'react';
import { BUNDLE_KINDS, type BundleView } from '../../shared/bundle.ts';
import type { Place } from '../../shared/place.ts';
import { problemOf } from '../../shared/problem.ts';
import { BridgeState } from '../bridge/bridge-state.tsx';
import { DetailBody, DetailHeader } from '../manager/panes.tsx';
import { startConversation } from '../manager/start-conversation.ts';
import { ActionButton } from '../palette/action-button.tsx';
import { goTo, pier } from '../pier.ts';
import { Button } from '../ui/button.tsx';
import { Group, LIST } from '../ui/choices.tsx';
import { DeleteButton } from '../ui/delete-button.tsx';
import { FactList } from '../ui/fact-list.tsx';
import { ProblemCard } from '../ui/problem-card.tsx';
import { useAttempt } from '../ui/use-attempt.ts';
import { useJob } from '../ui/use-job.ts';
import { DownloadBar } from './download-bar.tsx';
import { askForCredential, dismissResult, showReview, useImportFlow } from './import-flow.ts';
import { ImportedCard } from './imported-card.tsx';
import { shortOrigin } from './origins.ts';
import { ProjectDialog } from './project-dialog.tsx';
import { RemoveDialog } from './remove-dialog.tsx';

const moment = (epochMs: number): string =>
  new Date(epochMs).toLocaleString(undefined, { dateStyle: 'medium', timeStyle: 'short' });

function Facts({ bundle: { kind, origin, importedAt, refreshedAt } }: { bundle: BundleView }): ReactNode {
  const facts = {
    Kind: BUNDLE_KINDS[kind],
    Source: origin.label,
    Imported: moment(importedAt),
    'Last refresh': refreshedAt > importedAt ? moment(refreshedAt) : 'Not yet',
  };
  return <FactList facts={facts} />;
}

function Entry({ place, children }: { place: Place; children?: ReactNode }): ReactNode {
  return (
    <div className="flex min-h-9 items-center gap-1 pr-1 pl-3">
      <span className="mr-auto truncate font-medium">{place.id}</span>
      {children}
      <Button look="quiet" aria-label={`Open ${place.section.slice(0, -1)} ${place.id}`} onClick={() => goTo(place)}>
        Open
      </Button>
    </div>
  );
}

export function BundlePage({ bundle }: { bundle: BundleView }): ReactNode {
  const { id, origin, profiles, gateways, progress, isInstallable, undoToken } = bundle;
  const [dialog, setDialog] = useState<'project' | 'remove'>();
  const result = useImportFlow(({ result }) => (result?.token === undoToken ? result : undefined));
  const attempt = useAttempt();
  const job = useJob();
  // The card is for the moment of arrival, and would take the focus again at each visit.
  useEffect(() => () => dismissResult(id), [id]);
  const problem = attempt.problem ?? bundle.problem;

  const refresh = async (): Promise<void> => {
    try {
      const review = await job.run(({ signal }) => pier.call('bundles.refresh', { bundle: id }, { signal }));
      if (review) showReview(review);
    } catch (error) {
      if (problemOf(error).field !== 'credential') throw error;
      askForCredential({ url: origin.label, bundle: id }, problemOf(error));
    }
  };
  const undo = undoToken && (
    <ActionButton
      action="Undo import"
      onClick={() => attempt.run(() => pier.call('trash.restore', { token: undoToken }))}
    >
      Undo import
    </ActionButton>
  );
  return (
    <>
      <DetailHeader title={id}>
        {origin.kind !== 'given' && (
          <ActionButton action="Refresh bundle" aria-busy={job.isRunning} onClick={() => attempt.run(refresh)}>
            <RefreshCw className="text-muted" /> Refresh
          </ActionButton>
        )}
        <DeleteButton label="Remove bundle" isBusy={false} onClick={() => setDialog('remove')} />
      </DetailHeader>
      <DetailBody>
        {result && <ImportedCard result={result} undo={undo} />}
        {(job.isRunning || progress) && (
          <DownloadBar
            label={`${origin.kind === 'url' ? 'Downloading from' : 'Reading'} ${shortOrigin(origin)}`}
            progress={progress}
            onCancel={job.isRunning ? job.cancel : undefined}
          />
        )}
        {problem && !job.isRunning && <ProblemCard problem={problem} here={problem.place?.section === 'bundles'} />}
        <Facts bundle={bundle} />
        <Group label="Profiles" help={profiles.length === 0 ? 'Its profiles have been deleted.' : undefined}>
          <div className={LIST}>
            {profiles.map((profile) => (
              <div key={profile}>
                <Entry place={{ section: 'profiles', id: profile }}>
                  <Button
                    look="quiet"
                    aria-label={`Start a conversation with ${profile}`}
                    onClick={() => void startConversation(profile)}
                  >
                    Start a conversation
                  </Button>
                </Entry>
                <div className="space-y-2 border-t border-line bg-page py-1.5 pr-1 pl-3 before:text-xs before:text-muted before:content-['MCP_servers'] empty:hidden">
                  <BridgeState profile={profile} />
                </div>
              </div>
            ))}
          </div>
        </Group>
        {gateways.length > 0 && (
          <Group label="Gateways">
            <div className={LIST}>
              {gateways.map((gateway) => (
                <Entry key={gateway} place={{ section: 'gateways', id: gateway }} />
              ))}
            </div>
          </Group>
        )}
        <div className="flex flex-wrap items-center gap-2 border-t border-line pt-3">
          <p className="mr-auto text-xs text-muted">To update it, drop a newer download on this window.</p>
          {!result && undo}
          {isInstallable && (
            <ActionButton action="Install into a project" onClick={() => setDialog('project')}>
              Install into a project…
            </ActionButton>
          )}
        </div>
      </DetailBody>
      {dialog === 'project' && <ProjectDialog bundle={bundle} onClose={() => setDialog(undefined)} />}
      {dialog === 'remove' && <RemoveDialog bundle={bundle} onClose={() => setDialog(undefined)} />}
    </>
  );
}
