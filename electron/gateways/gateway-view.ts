import type { GatewayView, KeyPlace } from '../../shared/gateway.ts';
import { thinkingLevelsOf } from '../../shared/thinking.ts';
import type { Keychain } from '../secrets/keychain.ts';
import { parseStoredValue } from '../secrets/references.ts';
import { isSecretHeader } from '../secrets/slots.ts';
import type { Gateway } from './gateway-store.ts';

function placeOf(stored: string | undefined, keychain: Keychain): KeyPlace {
  if (stored === undefined) return 'none';
  const value = parseStoredValue(stored);
  if (value.kind !== 'keychain') return 'file';
  return keychain.isInMemoryOnly(value.account) ? 'memory' : 'keychain';
}

/** Lists what may be shown, field by field, so that a secret in a field unknown to Pier cannot ride along. */
export function viewGateway({ id, path, provider, signIn, problems }: Gateway, keychain: Keychain): GatewayView {
  return {
    id,
    path,
    baseUrl: provider?.baseUrl ?? '',
    api: provider?.api ?? '',
    models: ((provider ?? signIn)?.models ?? []).map((model) => ({
      id: model.id,
      name: model.name,
      thinking: thinkingLevelsOf(model),
    })),
    key: signIn ? 'pi' : placeOf(provider?.apiKey, keychain),
    headers: Object.entries(provider?.headers ?? {}).map(([name, stored]) => {
      const value = parseStoredValue(stored);
      const isPlain = value.kind === 'literal' && !isSecretHeader(name, stored);
      return isPlain ? { name, value: value.text, secret: false } : { name, secret: true };
    }),
    problems,
  };
}
