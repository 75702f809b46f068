import { LEASE_HEADER, LEASE_VARIABLE } from '../companion/protocol.ts';
import { type Provider, settingHolders } from '../gateways/provider.ts';
import { brokerPath } from '../secrets/routes.ts';
import { headerPlaceholder, isSecretHeader } from '../secrets/slots.ts';

function brokered(id: string, stored: Provider, brokerOrigin: string): Provider {
  const provider = structuredClone(stored);
  for (const [holder, settings] of settingHolders(provider)) {
    if (settings.baseUrl) settings.baseUrl = brokerOrigin + brokerPath(id, settings.baseUrl);
    const { headers = {} } = settings;
    for (const [name, value] of Object.entries(headers)) {
      if (isSecretHeader(name, value)) headers[name] = headerPlaceholder(holder);
    }
  }
  // pi ignores a key on a model, but the agent could read it here.
  for (const model of provider.models) Reflect.deleteProperty(model, 'apiKey');
  const lease = `$${LEASE_VARIABLE}`;
  return { ...provider, apiKey: lease, headers: { ...provider.headers, [LEASE_HEADER]: lease } };
}

/** A gateway's file is parsed once for each change, and may list thousands of models. A host has another origin. */
const rendered = new WeakMap<Provider, Record<string, string>>();

/** pi's models.json, with the broker in place of each gateway and the name of the lease in place of each secret. */
export function renderModelsJson(gateways: Map<string, Provider>, brokerOrigin: string): string {
  const entries = [...gateways].map(([id, provider]) => {
    const texts = rendered.getOrInsert(provider, {});
    texts[brokerOrigin] ??= JSON.stringify(brokered(id, provider, brokerOrigin), null, 2);
    return `${JSON.stringify(id)}: ${texts[brokerOrigin]}`;
  });
  return `{"providers": {\n${entries.join(',\n')}\n}}\n`;
}
