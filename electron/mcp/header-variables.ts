import { isDeepStrictEqual } from 'node:util';
import { PierError } from '../../shared/problem.ts';
import type { UnagreedHeader } from '../../shared/trust.ts';
import { toolOwner } from '../http-tools/backend.ts';
import type { Profile } from '../profiles/profile-file.ts';
import type { Reference } from '../secrets/agreed-references.ts';
import type { Owner, Secrets } from '../secrets/secrets.ts';
import { serverOwner, serverSlots } from '../secrets/server-routes.ts';
import { serverRoutes } from './mcp-json.ts';

// Where a profile's MCP servers and HTTP tools may send the user's variables.

interface Use {
  header: UnagreedHeader;
  value: Reference;
  owner: Owner;
}

function usesIn(profile: Profile): Use[] {
  const servers = Object.entries(serverRoutes(profile.mcp)).map(([server, route]) => ({
    server,
    route,
    owner: serverOwner(profile.name, server),
  }));
  const tools = Object.values(profile.http_tools).map((route) => ({
    server: `http_tools.${route.name}`,
    route,
    owner: toolOwner(profile.name, route.name),
  }));
  return [...servers, ...tools].flatMap(({ server, route, owner }) =>
    serverSlots(route).flatMap(({ value, origin, header: { name = '' } = {} }) => {
      if (value.kind !== 'variables') return [];
      const header = { server, name, variables: value.names, origin };
      return [{ header, value, owner }];
    }),
  );
}

/** One that was in the file already, or whose URL was changed there, may be someone else's. */
export async function agreeToNewHeaders(secrets: Secrets, before: Profile, after: Profile): Promise<void> {
  const identify = ({ header, value }: Use): string => JSON.stringify([header.server, value.text, header.origin]);
  const known = usesIn(before).map(identify);
  for (const use of usesIn(after))
    if (!known.includes(identify(use))) await secrets.agree(use.value, use.owner, use.header.origin);
}

export function unagreedHeaders(secrets: Secrets, profile: Profile): UnagreedHeader[] {
  return usesIn(profile)
    .filter(({ value, owner, header }) => secrets.awaitsAgreement(value, owner, header.origin))
    .map(({ header }) => header);
}

export async function allowHeader(secrets: Secrets, profile: Profile, shown: UnagreedHeader): Promise<void> {
  const use = usesIn(profile).find(({ header }) => isDeepStrictEqual(header, shown));
  if (use) return secrets.agree(use.value, use.owner, shown.origin);
  throw new PierError({
    code: 'conflict',
    message: 'The profile’s file changed after this was shown, so nothing was allowed.',
    hint: 'Look at it again.',
  });
}
