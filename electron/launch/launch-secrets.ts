// Read as a launch is planned, a missing key is reported before pi starts, and the keychain is off the path of the
// first request.
import { splitModel } from '../../shared/models.ts';
import type { GatewayStore } from '../gateways/gateway-store.ts';
import { serverRoutes } from '../mcp/mcp-json.ts';
import { requireModel } from '../profiles/models.ts';
import type { Profile } from '../profiles/profile-file.ts';
import { gatewayOwner, type Secrets } from '../secrets/secrets.ts';
import { serverOwner, serverSlots } from '../secrets/server-routes.ts';
import { sharedSlots } from '../secrets/slots.ts';

export async function loadModelSecrets(
  { gateways, secrets }: { gateways: GatewayStore; secrets: Secrets },
  profile: Profile,
  name: string,
  askedByUser: boolean,
): Promise<void> {
  const model = requireModel(gateways, profile, name);
  const { gateway } = splitModel(name);
  if (gateways.find(gateway)?.signIn) return;
  const provider = gateways.provider(gateway);
  const { origin } = new URL(model.baseUrl ?? provider.baseUrl);
  for (const slot of sharedSlots(provider)) {
    if (askedByUser || !secrets.wouldRun(slot.value))
      await secrets.resolve(slot, gatewayOwner(gateway), origin, askedByUser);
  }
}

/** A server's references are part of the profile, whose commands have been reviewed with their origins. */
export async function loadServerSecrets(secrets: Secrets, profile: Profile, askedByUser: boolean): Promise<void> {
  for (const [name, route] of Object.entries(serverRoutes(profile.mcp))) {
    const owner = serverOwner(profile.name, name);
    const { origin } = new URL(route.url);
    for (const slot of serverSlots(route)) {
      if (slot.value.kind === 'command') await secrets.agree(slot.value, owner, origin);
      // A server that lacks its secret spares the conversation, and pi reports it when it connects.
      if (askedByUser) await secrets.resolve(slot, owner, origin, true).catch(() => {});
    }
  }
}
