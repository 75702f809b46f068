import { isCredentialName } from '../../shared/credentials.ts';
import type { GatewayStore } from '../gateways/gateway-store.ts';
import { inheritedBy } from '../guard/allowed.ts';
import type { Resources } from '../platform/resources.ts';
import type { Profile } from '../profiles/profile-file.ts';
import type { Secrets } from '../secrets/secrets.ts';
import { allSlots } from '../secrets/slots.ts';
import { agentEnvironment, credentialsIn } from './environment.ts';
import type { Environment } from './login-environment.ts';
import type { LaunchInputs } from './plan.ts';
import { resolveVariables } from './variables.ts';

/** What a profile's pi gets of the user's variables, with the profile's own. */
export async function launchEnvironment(
  { gateways, secrets, resources }: { gateways: GatewayStore; secrets: Secrets; resources: Resources },
  profile: Profile,
  base: Environment,
  askedByUser: boolean,
): Promise<Pick<LaunchInputs, 'environment' | 'secretVariables'>> {
  const slots = gateways.list().flatMap(({ provider }) => (provider ? allSlots(provider) : []));
  // A header may well take something harmless from a variable, such as $USER.
  const keySlots = slots.filter(
    ({ value, header }) => value.kind !== 'variables' || !header || isCredentialName(header.name),
  );
  const readKeys = async (): Promise<string[]> =>
    (await Promise.all(keySlots.map((slot) => secrets.peek(slot)))).flat();
  const variables = await resolveVariables(profile, { secrets, base, readKeys, askedByUser });
  if (profile.ssh) return { environment: variables.values, secretVariables: variables.secret }; // The host has its own.
  const environment = agentEnvironment(profile.guard ? inheritedBy(profile, base) : base, {
    passed: profile.pass_env,
    keys: await readKeys(),
    keyVariables: keySlots.flatMap(({ value }) => (value.kind === 'variables' ? value.names : [])),
    toolFolders: resources.tools,
    set: variables.values,
  });
  return { environment, secretVariables: [...variables.secret, ...Object.keys(credentialsIn(environment))] };
}
