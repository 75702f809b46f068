import { KeyRound } from 'lucide-react';
import type { ReactNode } from 'react';
import type { KeyOffer } from '../../shared/voice.ts';
import { ActionButton } from '../palette/action-button.tsx';
import { pier, useTopic } from '../pier.ts';
import { OfferCard } from '../ui/offer-card.tsx';
import { useAnswer } from '../ui/use-answer.ts';
import { useAttempt } from '../ui/use-attempt.ts';

function Offer({ vendor, host, onAccepted }: KeyOffer & { onAccepted(): void }): ReactNode {
  const { problem, run } = useAttempt();
  const accept = (): void => run(() => pier.call('voice.acceptOffer', { vendor }).then(onAccepted));
  return (
    <OfferCard
      icon={<KeyRound />}
      title={`Your pi has a key for ${vendor}`}
      text={`With it, recordings and the text of replies go to ${host}, at that account’s cost.`}
      problem={problem}
      action={
        <ActionButton action={`Use the ${vendor} key for voice`} onClick={accept}>
          Use for voice
        </ActionButton>
      }
    />
  );
}

export function KeyOffers({ onAccepted }: { onAccepted(): void }): ReactNode {
  const { value: offers } = useAnswer(() => pier.call('voice.offers', {}), useTopic('gateways')?.length);
  return offers?.map((offer) => <Offer key={offer.vendor} {...offer} onAccepted={onAccepted} />);
}
