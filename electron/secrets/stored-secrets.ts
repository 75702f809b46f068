import type { Gateway } from '../gateways/gateway-store.ts';
import type { Keychain } from './keychain.ts';
import { resolveSecret } from './resolve.ts';
import { allSlots } from './slots.ts';

/** Every gateway's secrets, as far as they can be read, for recognising them where they must not be. */
export async function storedSecrets(gateways: Gateway[], keychain: Keychain): Promise<string[]> {
  const reads = gateways.flatMap(({ id, provider }) =>
    (provider ? allSlots(provider) : []).map((slot) =>
      resolveSecret(keychain, slot, { gateway: id, origin: slot.origin }, false),
    ),
  );
  return (await Promise.allSettled(reads)).flatMap((read) => (read.status === 'fulfilled' ? [read.value] : []));
}
