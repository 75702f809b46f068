import { PierError } from '../../shared/problem.ts';
import { profilePlace } from '../../shared/profile-parts.ts';
import { serverVariables } from '../mcp/mcp-json.ts';
import { isSecretEntry, TO_THE_AGENT } from '../profiles/entries.ts';
import type { Profile } from '../profiles/profile-file.ts';
import { expandVariables, parseStoredValue } from '../secrets/references.ts';
import type { Owner, Secrets } from '../secrets/secrets.ts';
import { slotOf } from '../secrets/slots.ts';
import { credentialsIn, holdsKey } from './environment.ts';
import type { Environment } from './login-environment.ts';

interface Context {
  secrets: Secrets;
  /** The user's variables, before any is withheld. */
  base: Environment;
  /** The gateways' keys as far as they are known, which a variable's command may add to. */
  readKeys(): Promise<string[]>;
  askedByUser: boolean;
}

export interface ProfileVariables {
  values: Environment;
  /** The names of those that no window may see. */
  secret: string[];
}

/** The variables that a profile sets, for pi and for the servers that pi starts. Its commands must have been reviewed. */
export async function resolveVariables(profile: Profile, context: Context): Promise<ProfileVariables> {
  const { secrets, base, readKeys, askedByUser } = context;
  const own = Object.entries(profile.env).map(([name, stored]) => ({ carrier: name, name, stored }));
  const withheld = credentialsIn(base);
  const variables: ProfileVariables = { values: {}, secret: [] };

  for (const { carrier, name, stored } of [...own, ...serverVariables(profile.mcp)]) {
    const place = profilePlace(profile.name, own.some((one) => one.carrier === carrier) ? 'Variables' : 'MCP servers');
    const owner: Owner = {
      id: `${profile.name}/env`,
      subject: `The variable ${name}`,
      label: `the profile “${profile.name}”`,
      place,
    };
    const refuse = (fault: string, hint: string): never => {
      throw new PierError({ code: 'key', message: `${owner.subject} of ${owner.label} ${fault}.`, hint, place });
    };
    const value = parseStoredValue(stored);
    if (!askedByUser && secrets.wouldRun(value)) continue;
    if (value.kind === 'command') await secrets.agree(value, owner, TO_THE_AGENT);

    const text =
      value.kind === 'variables'
        ? expandVariables(
            stored,
            (other) => base[other] ?? refuse(`uses ${other}, which is not set`, 'Set it, or write $$ for a $.'),
          )
        : await secrets.resolve(slotOf(value, TO_THE_AGENT), owner, TO_THE_AGENT, askedByUser);
    if (holdsKey(text, await readKeys()))
      refuse('holds a gateway’s key, which the agent is never given', 'Use another key for it.');

    variables.values[carrier] = text;
    const usesCredential = value.kind === 'variables' && value.names.some((other) => other in withheld);
    if (carrier !== name || value.kind === 'command' || usesCredential || isSecretEntry(name, stored))
      variables.secret.push(carrier);
  }
  return variables;
}
