import { freeName } from '../../shared/name.ts';
import { TOUR } from '../../shared/tour.ts';
import { pier } from '../pier.ts';

/** A profile on one of a gateway's models, named after the gateway. */
export async function addProfileOn(gateway: string, model: string): Promise<void> {
  const taken = (await pier.read('profiles')).map(({ name }) => name);
  await pier.call('profiles.add', { name: freeName(gateway, taken), model: `${gateway}/${model}` });
}

export async function ensureProfile(gateway: string, model: string): Promise<void> {
  if ((await pier.read('profiles')).every(({ name }) => name === TOUR)) await addProfileOn(gateway, model);
}
