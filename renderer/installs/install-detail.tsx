import { Check, Undo2 } from 'lucide-react';
import type { ReactNode } from 'react';
import { ADDED, describeSource, type Install } from '../../shared/install.ts';
import { DetailBody, DetailHeader } from '../manager/panes.tsx';
import { ActionButton } from '../palette/action-button.tsx';
import { pier, useTopic } from '../pier.ts';
import { ProfileLink } from '../profiles/profile-link.tsx';
import { Button } from '../ui/button.tsx';
import { FactList } from '../ui/fact-list.tsx';
import { ProblemCard } from '../ui/problem-card.tsx';
import { offerUndo } from '../ui/undo.tsx';
import { useAnswer } from '../ui/use-answer.ts';
import { useAttempt } from '../ui/use-attempt.ts';

export function titleOf({ version }: Pick<Install, 'version'>): string {
  return version ? `pi ${version}` : 'Missing';
}

async function remove(install: Install): Promise<void> {
  const { id } = install;
  const pinnedBy = await pier.call('installs.pinnedBy', { id });
  const { token } = await pier.call('installs.remove', { id });
  const warning =
    pinnedBy.length > 0 ? ` It is still pinned by ${pinnedBy.join(', ')}, which cannot run without it.` : '';
  if (token) offerUndo({ text: `Removed ${titleOf(install)}.${warning}`, token, place: { section: 'installs', id } });
}

function State({ install }: { install: Install }): ReactNode {
  if (install.isChecking) return 'Checking that it starts…';
  if (install.problem) return 'Cannot be used';
  return (
    <span className="flex items-center gap-1">
      <Check className="text-good" /> Ready
    </span>
  );
}

function PinnedBy({ id }: { id: string }): ReactNode {
  const { value: names } = useAnswer(() => pier.call('installs.pinnedBy', { id }), useTopic('profiles'));
  if (names?.length === 0) return 'No profile';
  return (
    <span className="flex flex-wrap gap-x-3">
      {names?.map((name) => (
        <ProfileLink key={name} name={name} />
      ))}
    </span>
  );
}

/** `previous` is the install that was the default before. */
export function InstallDetail({ install, previous }: { install: Install; previous: Install | undefined }): ReactNode {
  const { id, source, origin, isDefault, lacks } = install;
  const { problem, isBusy, run } = useAttempt();
  const wayBack = isDefault && previous && !previous.problem ? previous : undefined;
  const nextDefault = isDefault || install.problem ? wayBack : install;
  const facts = {
    State: <State install={install} />,
    Source: describeSource(install),
    'Pinned by': <PinnedBy id={id} />,
    Id: id,
    Path: !install.path.startsWith(id) && install.path,
  };
  return (
    <>
      <DetailHeader title={titleOf(install)}>
        {!isDefault && (source === 'managed' || origin === ADDED) && (
          <ActionButton action="Remove install" look="quiet" onClick={() => run(() => remove(install))}>
            {source === 'managed' ? 'Remove' : 'Forget'}
          </ActionButton>
        )}
        {nextDefault && (
          <ActionButton
            action="Change the default install"
            aria-busy={isBusy}
            onClick={() => run(() => pier.call('installs.makeDefault', { id: nextDefault.id }))}
          >
            {wayBack && <Undo2 className="text-muted" />}
            {wayBack ? `Go back to ${wayBack.version}` : 'Make default'}
          </ActionButton>
        )}
      </DetailHeader>
      <DetailBody>
        {problem && <ProblemCard problem={problem} here />}
        {install.problem && (
          <ProblemCard
            problem={install.problem}
            here
            action={
              install.problem.code === 'crashed' && (
                <Button aria-busy={isBusy} onClick={() => run(() => pier.call('installs.scan', {}))}>
                  Check again
                </Button>
              )
            }
          />
        )}
        <p className="text-muted">
          {isDefault
            ? 'This is the default: every profile that pins no install runs it.'
            : 'A profile pins an install under General, and then runs it whatever the default is.'}
        </p>
        <FactList facts={facts} />
        {lacks.length > 0 && !install.problem && (
          <section className="space-y-2 border-t border-line pt-4">
            <h3 className="font-medium">What this version lacks</h3>
            <ul className="list-disc space-y-1 pl-4 text-muted">
              {lacks.map((lack) => (
                <li key={lack}>{lack}</li>
              ))}
            </ul>
          </section>
        )}
        {source === 'found' && (
          <p className="border-t border-line pt-4 text-xs text-muted">
            This one is yours. Pier never updates or removes it.
          </p>
        )}
      </DetailBody>
    </>
  );
}
