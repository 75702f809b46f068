import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import type { BridgeStatus } from '../../shared/bridge.ts';
import { PierError } from '../../shared/problem.ts';
import type { SlashCommand } from '../../shared/prompt.ts';
import type { Foundation } from '../core.ts';
import type { LaunchPlan } from '../launch/plan.ts';
import { plainEntries, serverRoutes } from '../mcp/mcp-json.ts';
import { Signal } from '../platform/signal.ts';
import type { Profile } from '../profiles/profile-file.ts';
import { serverOwner, serverSlots } from '../secrets/server-routes.ts';
import { UserPi } from '../user-pi/user-pi.ts';
import { Bridge } from './bridge.ts';
import { findDuplicates, projectServerFiles } from './duplicates.ts';
import type { Endpoint } from './line.ts';
import { bridgedServers, bridgedUrls } from './plan.ts';
import { commandName, commandsOf } from './prompts.ts';
import { BridgeService } from './service.ts';
import { toolsOf } from './tools.ts';

/** As in pi's own client. */
const DEFAULT_SECONDS = 60;

type Servers = Pick<Profile, 'mcp' | 'follow_pi'>;

/** The MCP servers whose client is Pier. A bridge is made when it is first needed, and anew when its entry changes. */
export class Bridges {
  readonly changed = new Signal();
  readonly #parts: Foundation;
  readonly #profiles = new Map<string, Map<string, Bridge>>();

  constructor(parts: Foundation) {
    this.#parts = parts;
    new BridgeService(this, parts).attach();
    parts.profiles.changed.subscribe(() => {
      for (const profile of this.#profiles.keys()) this.#of(profile);
    });
  }

  /** Those that a pi was launched with, as far as its profile still has them. */
  of({ profile, bridges }: LaunchPlan): [server: string, Bridge][] {
    if (!bridges) return [];
    return [...this.#of(profile)].filter(([server, { endpoint }]) => bridges.urls[server] === endpoint.route.url);
  }

  require(plan: LaunchPlan, server: string): Bridge {
    const bridge = new Map(this.of(plan)).get(server);
    if (bridge) return bridge;
    const message = `The MCP server “${server}” has been changed or removed since this pi started.`;
    throw new PierError({ code: 'conflict', message, hint: 'Send the prompt again, or in a terminal start pi again.' });
  }

  connect(profile: string): void {
    for (const bridge of this.#of(profile).values()) void bridge.refresh();
  }

  async reconnect(profile: string, only?: string): Promise<void> {
    const bridges = this.#of(profile);
    if (only && !bridges.has(only)) {
      const message = `The profile “${profile}” has no bridged MCP server “${only}” that is switched on.`;
      throw new PierError({ code: 'not_found', message, hint: 'Look under Tools › MCP servers.' });
    }
    const chosen = [...bridges].filter(([server, { state }]) => (only ? server === only : state !== 'connected'));
    const renew = async ([server, { endpoint }]: [string, Bridge]): Promise<void> => {
      const { owner, route } = endpoint;
      // The user asked, so a locked keychain may prompt again. What is still wrong is reported by the attempt.
      for (const slot of serverSlots(route))
        await this.#parts.secrets.resolve(slot, owner, new URL(route.url).origin, true).catch(() => {});
      const current = this.#of(profile);
      void current.get(server)?.close();
      current.delete(server);
      this.changed.emit();
      await this.#of(profile).get(server)?.refresh();
    };
    await Promise.all(chosen.map(renew));
  }

  async statuses(profile: string): Promise<BridgeStatus[]> {
    const bridges = this.#of(profile);
    const servers = bridgedServers(this.#stored(profile));
    const tools = [...toolsOf(servers, bridges, [])];
    return Promise.all(
      [...bridges].map(async ([server, { state, problem, catalogue }]) => ({
        ...{ server, state, problem },
        tools: tools.flatMap(([name, tool]) => (tool.server === server ? [name] : [])),
        prompts: catalogue?.prompts.map((prompt) => commandName(server, prompt)) ?? [],
        resources: catalogue ? catalogue.resources.length + catalogue.templates.length : 0,
        duplicates: await this.duplicates(profile, server),
      })),
    );
  }

  async commands(plan: LaunchPlan): Promise<SlashCommand[]> {
    const bridges = this.of(plan);
    for (const [, bridge] of bridges) void bridge.refresh();
    await Promise.all(bridges.map(([, bridge]) => bridge.settle()));
    return commandsOf(bridges);
  }

  async duplicates(profile: string, server: string, trustedFolder?: string): Promise<string[]> {
    const { environment, home } = this.#parts;
    const stored = this.#stored(profile);
    const followed = stored.follow_pi ? [join(new UserPi(await environment.read(), home.path).folder, 'mcp.json')] : [];
    return findDuplicates(stored, server, [...followed, ...(trustedFolder ? projectServerFiles(trustedFolder) : [])]);
  }

  async close(): Promise<void> {
    await Promise.all(
      [...this.#profiles.values()].flatMap((bridges) => [...bridges.values()].map((bridge) => bridge.close())),
    );
  }

  /** A profile that is gone or cannot be read has no servers. */
  #stored(profile: string): Servers {
    try {
      return this.#parts.profiles.get(profile);
    } catch {
      return { mcp: {}, follow_pi: false };
    }
  }

  /** Brings a profile's bridges in line with its file. */
  #of(profile: string): Map<string, Bridge> {
    const { mcp } = this.#stored(profile);
    const routes = serverRoutes(mcp);
    const before = this.#profiles.get(profile) ?? new Map<string, Bridge>();
    const bridgeTo = (server: string, url: string): Bridge => {
      const endpoint: Endpoint = {
        owner: serverOwner(profile, server),
        route: { url, headers: routes[server]?.headers ?? {} },
        plainHeaders: plainEntries(mcp[server]?.headers ?? {}),
        seconds: mcp[server]?.timeout ?? DEFAULT_SECONDS,
      };
      const known = before.get(server);
      return known && isDeepStrictEqual(known.endpoint, endpoint)
        ? known
        : new Bridge(this.#parts, endpoint, () => this.changed.emit());
    };
    const bridges = new Map(
      Object.entries(bridgedUrls({ mcp })).map(([server, url]) => [server, bridgeTo(server, url)]),
    );
    for (const [server, bridge] of before) if (bridges.get(server) !== bridge) void bridge.close();
    if (bridges.size > 0) this.#profiles.set(profile, bridges);
    else this.#profiles.delete(profile);
    return bridges;
  }
}
