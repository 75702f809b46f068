import type { Endpoint } from '../../../shared/gateway.ts';
import { gatewayOwner, type Owner, type Secrets } from '../../secrets/secrets.ts';
import { type Slot, sharedSlots } from '../../secrets/slots.ts';
import { enteredValue, isSecretRow } from '../gateway-edit.ts';
import { headerRows } from '../gateway-view.ts';
import type { Provider } from '../provider.ts';
import type { Access } from './endpoint-client.ts';

/** No gateway can have this id, so what is agreed for a search is agreed for none of them. */
const UNSAVED: Owner = { id: '+', label: 'the new gateway', place: { section: 'gateways' } };

async function resolveAll(secrets: Secrets, owner: Owner, slots: Slot[], access: Access): Promise<Access> {
  for (const slot of slots) {
    const secret = await secrets.resolve(slot, owner, access.origin, true);
    access.secrets.push(secret);
    if (slot.header) access.headers[slot.header.name.toLowerCase()] = secret;
    else access.key = secret;
  }
  return access;
}

function plainAccess(name: string, baseUrl: string, rows: NonNullable<Endpoint['headers']>): Access {
  const plain = rows.filter((row) => !isSecretRow(row)).map(({ name, value = '' }) => [name.toLowerCase(), value]);
  return { name, origin: new URL(baseUrl).origin, headers: Object.fromEntries(plain), secrets: [] };
}

/** For an endpoint that the user has just typed, and so agreed to. */
export async function typedAccess(
  secrets: Secrets,
  name: string,
  { baseUrl, key, headers = [] }: Endpoint,
): Promise<Access> {
  const access = plainAccess(name, baseUrl, headers);
  const { origin } = access;
  const slots: Slot[] = headers.filter(isSecretRow).map(({ name, value = '' }) => ({
    value: enteredValue({ from: 'paste', text: value }),
    origin,
    header: { name, placeholder: '' },
  }));
  if (key) slots.push({ value: enteredValue(key), origin });
  for (const { value } of slots) await secrets.agree(value, UNSAVED, origin);
  return resolveAll(secrets, UNSAVED, slots, access);
}

export function storedAccess(secrets: Secrets, id: string, provider: Provider): Promise<Access> {
  const access = plainAccess(id, provider.baseUrl, headerRows(provider.headers));
  return resolveAll(secrets, gatewayOwner(id), sharedSlots(provider), access);
}
