import { type GatewayView, type HeaderRow, type KeyPlace, modelRow } from '../../shared/gateway.ts';
import type { Problem } from '../../shared/problem.ts';
import { revisionOf } from '../platform/paths.ts';
import type { Keychain } from '../secrets/keychain.ts';
import { parseStoredValue, type StoredValue } from '../secrets/references.ts';
import { allSlots, isSecretHeader } from '../secrets/slots.ts';
import { problemWith } from './gateway-references.ts';
import { type Gateway, modelsOf } from './gateway-store.ts';

const PLACES = { literal: 'file', variables: 'variable', command: 'command' } as const;

function isLost(value: StoredValue, keychain: Keychain): boolean {
  return value.kind === 'keychain' && keychain.fault !== undefined && !keychain.holds(value.account);
}

function lostSecrets({ id, provider }: Gateway, keychain: Keychain): Problem[] {
  const fault = 'cannot be read, because the system keychain cannot be used';
  const step = keychain.isThere ? 'Unlock the keychain and send a prompt, or enter' : 'Enter';
  return (provider && keychain.fault ? allSlots(provider) : [])
    .filter(({ value }) => isLost(value, keychain))
    .map((slot) => problemWith(id, slot, fault, `${step} the ${slot.header ? 'header' : 'key'} again.`));
}

function placeOf(stored: string | undefined, keychain: Keychain): KeyPlace {
  if (stored === undefined) return 'none';
  const value = parseStoredValue(stored);
  if (value.kind !== 'keychain') return PLACES[value.kind];
  if (isLost(value, keychain)) return 'lost';
  return keychain.isInMemoryOnly(value.account) ? 'memory' : 'keychain';
}

/** A secret header comes without its value. */
export function headerRows(headers: Record<string, string> = {}): HeaderRow[] {
  return Object.entries(headers).map(([name, stored]) => {
    const value = parseStoredValue(stored);
    const isPlain = value.kind === 'literal' && !isSecretHeader(name, stored);
    return isPlain ? { name, value: value.text, secret: false } : { name, secret: true };
  });
}

/** Lists what may be shown, field by field, so that a secret in a field unknown to Pier cannot ride along. */
export function viewGateway(gateway: Gateway, keychain: Keychain, keyProblems: Problem[]): GatewayView {
  const { id, path, provider, signIn, problems } = gateway;
  return {
    id,
    name: provider?.name,
    path,
    revision: revisionOf(path),
    baseUrl: provider?.baseUrl ?? '',
    api: provider?.api ?? '',
    models: modelsOf(gateway).map(modelRow),
    key: signIn ? 'pi' : placeOf(provider?.apiKey, keychain),
    headers: headerRows(provider?.headers),
    problems: [...problems, ...keyProblems, ...lostSecrets(gateway, keychain)],
  };
}
