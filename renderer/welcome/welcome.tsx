import { Compass, Network, PackageOpen } from 'lucide-react';
import type { ReactNode } from 'react';
import { importPlace } from '../../shared/import-offer.ts';
import { TOUR } from '../../shared/tour.ts';
import { AddGatewayButton } from '../gateways/add-gateway-button.tsx';
import { Offers } from '../gateways/offers.tsx';
import { startConversation } from '../manager/start-conversation.ts';
import { goTo } from '../pier.ts';
import { Button } from '../ui/button.tsx';
import { Logo } from '../ui/logo.tsx';
import { OfferCard } from '../ui/offer-card.tsx';
import { UserPiOffer } from './user-pi-offer.tsx';

/** The ways to a first working profile. Nothing happens until one is chosen. */
export function Welcome({ hotkey }: { hotkey: string }): ReactNode {
  return (
    <div className="flex flex-1 flex-col overflow-y-auto p-6 narrow:p-3">
      <div className="m-auto w-full max-w-xl space-y-3">
        <header className="flex flex-col items-center gap-1 pb-1 text-center">
          <Logo className="mb-1.5 size-9 short:hidden" />
          <h2 className="text-lg font-semibold">Welcome to Pier</h2>
          <p className="text-muted">Choose where your models come from, or take the Tour first.</p>
        </header>
        <div className="overflow-hidden rounded-lg border border-line *:rounded-none *:border-x-0 *:border-t-0 *:last:border-b-0">
          <UserPiOffer />
          <OfferCard
            icon={<Network />}
            title="A URL and a key"
            text="A provider’s API, or your company’s proxy."
            action={<AddGatewayButton />}
          />
          <OfferCard
            icon={<PackageOpen />}
            title="A bundle"
            text="A vendor’s download, or configuration that you have."
            action={<Button onClick={() => goTo(importPlace())}>Import a bundle</Button>}
          />
          <Offers />
          <OfferCard
            icon={<Compass />}
            title="Just looking"
            text="A scripted turn with real pi. It needs no account."
            action={<Button onClick={() => void startConversation(TOUR)}>Take the Tour</Button>}
          />
        </div>
        <p className="text-center text-xs text-muted">{hotkey}</p>
      </div>
    </div>
  );
}
