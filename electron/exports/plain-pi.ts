import { originOf } from '../../shared/links.ts';
import { PierError } from '../../shared/problem.ts';
import type { Provider } from '../gateways/provider.ts';
import { sharedSlots } from '../secrets/slots.ts';
import type { StoredProfile } from './stored-profile.ts';

// What the exports for a pi without Pier have in common.

/** pi refuses prompts on a provider that has no key at all. */
const NO_KEY = 'none';

/** Pier sends a gateway's keys only to its own origin, and a plain pi would send them to any model's. */
function modelsElsewhere(provider: Provider): Provider['models'] {
  if (sharedSlots(provider).length === 0) return [];
  return provider.models.filter(({ baseUrl }) => baseUrl && originOf(baseUrl) !== originOf(provider.baseUrl));
}

/** An entry of pi's own models.json. Its key must be in pi's syntax already, or be a placeholder. */
export function plainProvider(stored: Provider): Provider {
  const { preset: _preset, bundle: _bundle, bearerHeader, apiKey, ...rest } = stored;
  const provider = { ...rest, models: [...new Set(rest.models).difference(new Set(modelsElsewhere(stored)))] };
  if (!bearerHeader || apiKey === undefined) return { ...provider, apiKey: apiKey ?? NO_KEY };
  return { ...provider, apiKey: NO_KEY, headers: { ...provider.headers, [bearerHeader]: `Bearer ${apiKey}` } };
}

export function requirePinnedModel({ profile }: StoredProfile): string {
  if (profile.model) return profile.model;
  const message = `The profile “${profile.name}” has no model yet.`;
  throw new PierError({ code: 'model', message, hint: 'Choose one, and export it again.' });
}

/** Says what a plain pi will lack, given the fields of profile.toml that the export carries. */
export function describeLosses({ document, gateways }: StoredProfile, carried: string[]): string[] {
  const lost = Object.keys(document).filter((field) => !['format', 'permissions', ...carried].includes(field));
  return [
    'Outside Pier, pi runs its tools without asking.',
    ...(lost.length > 0 ? [`These fields of the profile are left out: ${lost.join(', ')}.`] : []),
    ...gateways.flatMap(({ id, provider }) =>
      (provider ? modelsElsewhere(provider) : []).map(
        (model) =>
          `${id}/${model.id} is left out, since pi would send the gateway’s key to ${originOf(model.baseUrl)}.`,
      ),
    ),
    ...gateways.flatMap(({ id, signIn }) =>
      signIn ? `“${id}” is a sign-in, which is never copied. Sign in again in that pi.` : [],
    ),
  ];
}
