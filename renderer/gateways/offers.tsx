import type { ReactNode } from 'react';
import { goTo } from '../pier.ts';
import { SignInOffer } from '../sign-in/sign-in-offer.tsx';
import { LocalServers } from './local-servers.tsx';
import { ShellKeys } from './shell-keys.tsx';

const showGateways = (): void => goTo({ section: 'gateways' });

/** The ways to a gateway with no key to type. */
export function Offers(): ReactNode {
  return (
    <>
      <ShellKeys onDone={showGateways} />
      <SignInOffer />
      <LocalServers onDone={showGateways} />
    </>
  );
}
