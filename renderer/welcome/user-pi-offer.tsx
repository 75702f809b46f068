import { Info, Terminal } from 'lucide-react';
import type { ReactNode } from 'react';
import { create } from 'zustand';
import { freeName } from '../../shared/name.ts';
import { counted } from '../../shared/text.ts';
import { revealHidden } from '../../shared/tool-text.ts';
import type { Adoption, UserPiReview } from '../../shared/user-pi.ts';
import { goTo, pier, useTopic } from '../pier.ts';
import { Busy } from '../ui/busy.tsx';
import { Button } from '../ui/button.tsx';
import { Dialog, DialogActions, DialogBody } from '../ui/dialog.tsx';
import { FactList } from '../ui/fact-list.tsx';
import { FailureCard } from '../ui/failure-card.tsx';
import { OfferCard } from '../ui/offer-card.tsx';
import { Remark } from '../ui/remark.tsx';
import { useAnswer } from '../ui/use-answer.ts';
import { useAttempt } from '../ui/use-attempt.ts';

/** Outside the page that makes the offer, which goes as soon as the first gateway arrives. */
const useReviewing = create<{ isOpen: boolean; adoption?: Adoption }>(() => ({ isOpen: false }));
const close = (): void => useReviewing.setState({ isOpen: false, adoption: undefined });

function Holdings({ title, rows }: { title: string; rows: Record<string, string[]> }): ReactNode {
  const filled = Object.entries(rows).filter(([, lines]) => lines[0]);
  const facts = Object.fromEntries(filled.map(([name, lines]) => [name, revealHidden(lines.join('\n'))]));
  return (
    filled.length > 0 && (
      <section className="space-y-2 whitespace-pre-wrap">
        <h3 className="font-medium">{title}</h3>
        <FactList facts={facts} />
      </section>
    )
  );
}

function Notes({ notes }: { notes: string[] }): ReactNode {
  return notes.map((note) => (
    <Remark key={note} icon={<Info />}>
      {note}
    </Remark>
  ));
}

function Contents({ review }: { review: UserPiReview }): ReactNode {
  const { folder, gateways, servers, trustDecisions } = review;
  const followed = {
    'Sign-ins': [review.signIns.join(', ')],
    Extensions: review.extensions,
    Packages: review.packages,
    Skills: [review.skills.join(', ')],
    Prompts: [review.prompts.join(', ')],
    Files: [review.files.join(', ')],
    Trust: trustDecisions > 0 ? [`Your decisions on ${counted(trustDecisions, 'folder')}`] : [],
  };
  const copied = {
    Gateways: gateways.map(({ id, host, key }) => `${[id, host].filter(Boolean).join(' at ')}: ${key}`),
    'MCP servers': servers.map(({ name, target }) => `${name}: ${target}`),
  };
  return (
    <>
      <p className="wrap-anywhere text-muted">Pier changes nothing in {folder}.</p>
      <Holdings title="Followed as they change" rows={followed} />
      <Holdings title="Copied into Pier" rows={copied} />
      <Notes notes={review.notes} />
    </>
  );
}

function ReviewDialog({ adoption }: { adoption?: Adoption }): ReactNode {
  const { value: review, problem, retry } = useAnswer(() => pier.call('userPi.review', {}));
  const attempt = useAttempt();
  const adopt = async (): Promise<void> => {
    const taken = (await pier.read('profiles')).map(({ name }) => name);
    const result = await pier
      .call('userPi.adopt', { name: freeName('pi', taken), digest: review?.digest ?? '' })
      .catch((error) => {
        retry(); // It may have changed since it was shown.
        throw error;
      });
    goTo({ section: 'profiles', id: result.profile });
    if (result.notes.length === 0) close();
    else useReviewing.setState({ adoption: result });
  };
  const failure = attempt.problem ?? problem;
  return (
    <Dialog
      isWide
      title={adoption ? `The profile “${adoption.profile}” follows your pi` : 'Use your pi set-up'}
      onClose={close}
    >
      <DialogBody>
        {adoption ? <Notes notes={adoption.notes} /> : review && <Contents review={review} />}
        {!review && !problem && <Busy>Reading it…</Busy>}
        {failure && <FailureCard problem={failure} />}
      </DialogBody>
      <DialogActions>
        {!adoption && (
          <p className="mr-auto text-xs text-muted">Its extensions and commands run as you, as they do in pi.</p>
        )}
        <Button onClick={close}>{adoption ? 'Done' : 'Cancel'}</Button>
        {!adoption && (
          <Button look="primary" disabled={!review} aria-busy={attempt.isBusy} onClick={() => attempt.run(adopt)}>
            {attempt.isBusy ? 'Setting up…' : 'Use it'}
          </Button>
        )}
      </DialogActions>
    </Dialog>
  );
}

export function UserPiDialog(): ReactNode {
  const { isOpen, adoption } = useReviewing();
  return isOpen && <ReviewDialog adoption={adoption} />;
}

/** Shows nothing where the user has no pi of their own, or a profile follows it already. */
export function UserPiOffer(): ReactNode {
  const { value: folder } = useAnswer(() => pier.call('userPi.find', {}));
  const isFollowed = useTopic('profiles')?.some(({ follow_pi }) => follow_pi) ?? true;
  return (
    folder &&
    !isFollowed && (
      <OfferCard
        icon={<Terminal />}
        title="Your pi set-up"
        text="Its keys, sign-ins, extensions, skills and settings, left as they are."
        action={<Button onClick={() => useReviewing.setState({ isOpen: true })}>Review…</Button>}
      />
    )
  );
}
