import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { Target } from '../../shared/conversation.ts';
import { fieldsOf } from '../../shared/fields.ts';
import { splitModel } from '../../shared/models.ts';
import { PI_IMAGE_LIMITS } from '../../shared/prompt.ts';
import type { Core } from '../core.ts';
import { UserPi } from '../user-pi/user-pi.ts';

/** Whether it is certain that pi would bring a prompt's images down to its usual limits, or further. */
export async function piScalesImages(
  { home, profiles, gateways, environment }: Pick<Core, 'home' | 'profiles' | 'gateways' | 'environment'>,
  { profile, model, cwd }: Pick<Target, 'profile' | 'model' | 'cwd'>,
): Promise<boolean> {
  // A project's settings may say otherwise, and are not read before the folder is trusted.
  if (existsSync(join(cwd, '.pi', 'settings.json'))) return false;
  const userPi = profiles.view(profile).follow_pi ? new UserPi(await environment.read(), home.path) : undefined;
  if (fieldsOf(userPi?.read('settings.json').images).autoResize === false) return false;

  const { gateway, id } = splitModel(model);
  const provider = gateways.findListed(gateway)?.provider;
  return [provider?.models.find((each) => each.id === id), provider?.modelOverrides?.[id]].every((settings) => {
    const own = settings?.inputLimits?.images?.resize ?? {};
    return Object.entries(PI_IMAGE_LIMITS).every(([limit, usual]) => (own[limit] ?? usual) <= usual);
  });
}
