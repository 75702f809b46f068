import { SquareTerminal } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { ConversationSummary } from '../../shared/conversation.ts';
import { TOUR } from '../../shared/tour.ts';
import { useAction } from '../palette/actions.ts';
import { goTo, NEW, pier, useTopic } from '../pier.ts';
import { Button } from '../ui/button.tsx';
import { CONTROL } from '../ui/form.tsx';
import { ProblemCard } from '../ui/problem-card.tsx';
import { useAttempt } from '../ui/use-attempt.ts';
import { carryOn } from './carry-on.ts';

/** Stands in place of the prompt box under a session of the user's own pi. */
export function ContinueInPier({ summary }: { summary: ConversationSummary }): ReactNode {
  const names = useTopic('profiles')?.flatMap(({ name }) => (name === TOUR ? [] : [name]));
  const preferred = useTopic('settings')?.profile;
  const [chosen, setChosen] = useState<string>();
  const { problem, isBusy, run } = useAttempt();
  const profile = names?.find((name) => name === (chosen ?? preferred)) ?? names?.[0];
  const adopt = profile
    ? (): void => run(() => pier.call('history.adopt', { conversation: summary.id, profile }).then(carryOn))
    : undefined;
  useAction('Continue in Pier', adopt);
  if (!names) return null;
  return (
    <div className="mx-auto w-full max-w-3xl shrink-0 space-y-2 px-4 pb-3 narrow:p-2">
      {problem && <ProblemCard problem={problem} />}
      <div className="flex flex-wrap items-center justify-end gap-2 rounded-lg border border-line bg-panel py-2 pr-2 pl-3">
        <SquareTerminal className="text-muted" />
        <p className="min-w-40 flex-1 text-muted">From pi in your terminal. Pier carries on in a copy.</p>
        {profile ? (
          <>
            <select
              aria-label="Profile"
              className={`${CONTROL} h-7 w-auto! max-w-36 py-0!`}
              value={profile}
              onChange={({ target }) => setChosen(target.value)}
            >
              {names.map((name) => (
                <option key={name}>{name}</option>
              ))}
            </select>
            <Button look="primary" aria-busy={isBusy} onClick={adopt}>
              Continue in Pier
            </Button>
          </>
        ) : (
          <Button onClick={() => goTo({ section: 'profiles', id: NEW })}>Add a profile first</Button>
        )}
      </div>
    </div>
  );
}
