import { PierError } from '../../shared/problem.ts';
import type { Keychain } from './keychain.ts';
import type { Slot } from './slots.ts';

interface Destination {
  gateway: string;
  origin: string;
}

/** The secret of a slot, provided that it is bound to the origin to which it is about to be sent. */
export async function resolveSecret(keychain: Keychain, slot: Slot, to: Destination, retry: boolean): Promise<string> {
  const refuse = (fault: string, hint: string): PierError =>
    new PierError({
      code: 'key',
      message: `${slot.header ? `The header ${slot.header.name}` : 'The key'} of the gateway “${to.gateway}” ${fault}.`,
      hint,
      place: { section: 'gateways', id: to.gateway },
    });
  const typeAgain = `Enter it again under Gateways${slot.header ? '' : `, or with \`pier gateway add ${to.gateway} --key-stdin\``}.`;

  if (slot.origin !== to.origin)
    throw refuse(`was saved for ${slot.origin}, so it is not sent to ${to.origin}`, typeAgain);
  if (slot.value.kind === 'literal') return slot.value.text;
  if (slot.value.kind === 'foreign') {
    throw refuse(
      'names a variable or a command, which Pier does not resolve',
      'Enter the value itself under Gateways.',
    );
  }

  const secret = await keychain.read(slot.value.account, retry);
  if (secret !== undefined) return secret;
  if (!keychain.fault) throw refuse('is not in the system keychain', typeAgain);
  throw refuse(
    `cannot be read, because the system keychain cannot be used (${keychain.fault})`,
    'Unlock the keychain and try again, or enter it again under Gateways to use it until Pier quits.',
  );
}
