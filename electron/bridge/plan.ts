import { BRIDGES_VARIABLE } from '../companion/protocol.ts';
import type { LaunchPlan } from '../launch/plan.ts';
import type { Profile } from '../profiles/profile-file.ts';

export interface BridgePlan {
  /** Those that are off count too, so that a switch renames no other's tools. */
  servers: string[];
  /** The URL of each that is on. Its headers are read from the profile at each call, so that a new key applies. */
  urls: Record<string, string>;
  /** The servers, bridged or not, whose read-only tools run unasked. */
  readOnly: string[];
}

export function bridgedServers({ mcp }: Pick<Profile, 'mcp'>): string[] {
  return Object.keys(mcp).filter((name) => mcp[name]?.bridge);
}

export function bridgedUrls({ mcp }: Pick<Profile, 'mcp'>): Record<string, string> {
  return Object.fromEntries(
    Object.entries(mcp).flatMap(([name, { bridge, enabled, url }]) => (bridge && enabled && url ? [[name, url]] : [])),
  );
}

export function withBridges(plan: LaunchPlan, profile: Profile): LaunchPlan {
  const urls = bridgedUrls(profile);
  const readOnly = Object.entries(profile.mcp).flatMap(([name, server]) =>
    server.enabled && server.allow_read_only ? [name] : [],
  );
  const names = Object.keys(urls);
  if (names.length + readOnly.length === 0) return plan;
  return {
    ...plan,
    bridges: { servers: bridgedServers(profile), urls, readOnly },
    // A route to the server itself would be a way round the gate.
    servers: Object.fromEntries(Object.entries(plan.servers).filter(([name]) => !names.includes(name))),
    env: { ...plan.env, ...(names.length > 0 && { [BRIDGES_VARIABLE]: names.join() }) },
  };
}
