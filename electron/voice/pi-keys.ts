import { VENDORS, type Vendor, vendorAt } from '../../shared/voice-vendors.ts';
import type { Environment } from '../launch/login-environment.ts';
import { parseStoredValue } from '../secrets/references.ts';
import { readHoldings } from '../user-pi/holdings.ts';
import type { UserPi } from '../user-pi/user-pi.ts';

export interface PiKey {
  vendor: Vendor;
  /** As pi has it: the key, or the variable that holds it. */
  apiKey: string;
}

function isAtHand(apiKey: string, environment: Environment): boolean {
  const value = parseStoredValue(apiKey);
  if (value.kind === 'variables') return value.names.every((name) => environment[name]);
  return value.kind === 'literal' && value.text !== '';
}

/** One for each vendor. A command is passed over, and so is a key that pi sends to some other host. */
export function findPiKeys(userPi: UserPi, environment: Environment): PiKey[] {
  const providers = Object.entries(readHoldings(userPi).providers);
  return VENDORS.flatMap((vendor) => {
    const keys = providers.flatMap(([id, { baseUrl, apiKey }]) => {
      const isVendors = baseUrl === undefined ? id === vendor.id : vendorAt(String(baseUrl)) === vendor;
      return isVendors && typeof apiKey === 'string' && isAtHand(apiKey, environment) ? [{ vendor, apiKey }] : [];
    });
    return keys.slice(0, 1);
  });
}
