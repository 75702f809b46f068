import type { ReactNode } from 'react';
import { goTo } from '../pier.ts';
import { LocalServers } from './local-servers.tsx';
import { ShellKeys } from './shell-keys.tsx';

const showGateways = (): void => goTo({ section: 'gateways' });

/** The ways to a gateway with nothing to type. */
export function Offers(): ReactNode {
  return (
    <>
      <ShellKeys onDone={showGateways} />
      <LocalServers onDone={showGateways} />
    </>
  );
}
