import { modelNames, splitModel } from '../../shared/models.ts';
import { PierError } from '../../shared/problem.ts';
import { firstFew } from '../../shared/text.ts';
import { TOUR } from '../../shared/tour.ts';
import { type Gateway, type GatewayStore, modelsOf } from '../gateways/gateway-store.ts';
import type { Model, Provider } from '../gateways/provider.ts';
import { type ModelChoices, ownGateways } from '../guard/allowed.ts';
import type { Profile } from './profile-file.ts';

type Restriction = Pick<Profile, 'gateways'>;

/** The gateways that a profile may use: all of the user's, unless it lists some. */
function permittedGateways(store: GatewayStore, { gateways }: Restriction): Gateway[] {
  const tour = { id: TOUR, path: '', provider: store.provider(TOUR), problems: [] };
  return [tour, ...store.list()].filter(({ id }) => gateways?.includes(id) ?? id !== TOUR);
}

/** Those that pi reaches through the broker, by id. A broken one spares the rest. */
export function brokeredGateways(store: GatewayStore, profile: Restriction): Map<string, Provider> {
  return new Map(permittedGateways(store, profile).flatMap(({ id, provider }) => (provider ? [[id, provider]] : [])));
}

export function usableModels(store: GatewayStore, profile: Restriction): string[] {
  return permittedGateways(store, profile).flatMap((gateway) => modelNames(gateway.id, modelsOf(gateway)));
}

export function runnableModels(store: GatewayStore, profile: Pick<Profile, 'guard'> & ModelChoices): string[] {
  return usableModels(store, profile.guard && profile.model ? { gateways: ownGateways(profile) } : profile);
}

/** pi would take a near match, or send an unknown id as typed. Here a model is listed exactly or is refused. */
export function requireModel(store: GatewayStore, profile: Profile, name: string): Model {
  const { gateway, id } = splitModel(name);
  const { models } = store.find(gateway)?.signIn ?? store.provider(gateway);
  if (!(profile.gateways?.includes(gateway) ?? gateway !== TOUR)) {
    throw new PierError({
      code: 'forbidden',
      message: `The profile “${profile.name}” may not use the gateway “${gateway}”.`,
      hint: 'Choose another model or profile.',
      field: 'model',
      place: { section: 'profiles', id: profile.name },
    });
  }
  const model = models.find((candidate) => candidate.id === id);
  if (model) return model;
  const ids = models.map((other) => other.id);
  throw new PierError({
    code: 'model',
    message: `The gateway “${gateway}” has no model “${id}”.`,
    hint: ids.length > 0 ? `Add it to the gateway, or choose one of: ${firstFew(ids, 8)}.` : 'Add it to the gateway.',
    field: 'model',
    place: { section: 'gateways', id: gateway },
  });
}

export function mayUseLogins(gateways: GatewayStore, profile: Profile): boolean {
  return !profile.gateways || permittedGateways(gateways, profile).some(({ signIn }) => signIn);
}
