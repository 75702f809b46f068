import { isCredentialName } from '../../shared/credentials.ts';
import { type Provider, settingHolders } from '../gateways/provider.ts';
import { parseStoredValue, type StoredValue } from './references.ts';

/** A place in a gateway where a secret stands. */
export interface Slot {
  value: StoredValue;
  /** The only origin that may receive the secret. */
  origin: string;
  /** For a secret header: its name, and what pi is given in place of its value. */
  header?: { name: string; placeholder: string };
}

export function isSecretHeader(name: string, value: string): boolean {
  return parseStoredValue(value).kind !== 'literal' || isCredentialName(name);
}

export function headerPlaceholder(holder: string): string {
  return `pier-secret-of-${encodeURIComponent(holder)}`;
}

/** A secret in the keychain keeps the origin that it was stored for, whatever the file now says. */
export function slotOf(value: StoredValue, origin: string): Slot {
  return { value, origin: value.kind === 'keychain' ? value.origin : origin };
}

export function slotFor(stored: string, baseUrl: string, header?: Slot['header']): Slot {
  return { ...slotOf(parseStoredValue(stored), new URL(baseUrl).origin), header };
}

export function keySlot(provider: Provider): Slot | undefined {
  return provider.apiKey === undefined ? undefined : slotFor(provider.apiKey, provider.baseUrl);
}

export function headerSlots(provider: Provider): Slot[] {
  return settingHolders(provider).flatMap(([holder, { baseUrl = provider.baseUrl, headers = {} }]) =>
    Object.entries(headers)
      .filter(([name, value]) => isSecretHeader(name, value))
      .map(([name, value]) => slotFor(value, baseUrl, { name, placeholder: headerPlaceholder(holder) })),
  );
}

export function allSlots(provider: Provider): Slot[] {
  return [keySlot(provider) ?? [], headerSlots(provider)].flat();
}

/** The secrets that go with a request for any model of the gateway. */
export function sharedSlots({ baseUrl, api, apiKey, headers }: Provider): Slot[] {
  return allSlots({ baseUrl, api, apiKey, headers, models: [] });
}
