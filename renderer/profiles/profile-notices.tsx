import { Info } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Inspection } from '../../shared/launch.ts';
import type { Problem } from '../../shared/problem.ts';
import { ReviewPanel } from '../trust/review-panel.tsx';
import { Button } from '../ui/button.tsx';
import { splitTab } from '../ui/place-tab.ts';
import { ProblemCard, Sentence } from '../ui/problem-card.tsx';
import { Remark } from '../ui/remark.tsx';

interface Props {
  name: string;
  /** Besides the inspection's own. */
  problems: (Problem | undefined)[];
  inspection: Inspection | undefined;
  /** Changes when there may be something new to review. */
  version: string;
  part: string;
  onShow(part: string): void;
}

/** What keeps a profile from starting, and what is worth knowing when it does. */
export function ProfileNotices({ name, problems, inspection, version, part, onShow }: Props): ReactNode {
  const byMessage = new Map(
    [...problems, inspection?.problem].flatMap((one) => (one && !one.review ? [[one.message, one] as const] : [])),
  );
  return (
    <>
      {[...byMessage.values()].map((problem) => {
        const here = problem.place?.section === 'profiles';
        const mendedIn = here && splitTab(problem.place?.id).tab;
        const action = mendedIn && mendedIn !== part && (
          <Button onClick={() => onShow(mendedIn)}>Open {mendedIn}</Button>
        );
        return <ProblemCard key={problem.message} problem={problem} here={here} action={action} />;
      })}
      {inspection?.problem?.review && <ReviewPanel scope={{ profile: name }} version={version} />}
      {inspection?.notices.map((notice) => (
        <Remark key={notice} icon={<Info />}>
          <Sentence text={notice} />
        </Remark>
      ))}
    </>
  );
}
