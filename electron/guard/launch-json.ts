import { resolve } from 'node:path';
import { splitModel } from '../../shared/models.ts';
import { FORMAT } from '../home/files.ts';
import type { Home } from '../home/home.ts';
import { expandTilde, revisionOf } from '../platform/paths.ts';
import { sortArguments } from '../profiles/pi-arguments.ts';
import type { Profile } from '../profiles/profile-file.ts';
import { maskCredentials } from '../trust/mask.ts';
import { allowedTools, INHERITED_VARIABLES, NO_DISCOVERY, ownGateways, toolArguments } from './allowed.ts';

/** Each beside the word before it, which may be a flag that shows it to be a secret. */
function masked(words: string[]): string[] {
  return words.map((word, index) => {
    const flag = /^--?[\w-]+$/.test(words[index - 1] ?? '') ? `${words[index - 1]} ` : '';
    return maskCredentials(flag + word, []).slice(flag.length);
  });
}

/** A query may carry a token. */
function withoutQuery(url: string): string {
  return maskCredentials(url.replace(/[?#].*/, ''), []);
}

/**
 * A profile's launch contract, for a reader or for another program that starts pi. The same profile always gives the
 * same text. Variables and servers appear by name alone, since their values may be secrets. Saved rules are left out:
 * they lift no limit, and one that is saved in mid-conversation must not make a deployment stale.
 */
export function renderLaunchJson(profile: Profile, home: Home): string {
  const { name, guard } = profile;
  const paths = (written: string[]): string[] =>
    written.map((path) => resolve(home.profileFolder(name), expandTilde(path)));
  const [systemPrompt, appendSystemPrompt] = (['base_prompt', 'instructions'] as const)
    .map((kind) => home.instructionsFile(name, kind))
    .map((path) => (revisionOf(path) ? path : undefined));
  const { gateway, id } = splitModel(profile.model);
  const tools = allowedTools(profile);
  const isolation = guard ? ['--no-approve', ...NO_DISCOVERY, ...toolArguments(tools)] : [];

  const contract = {
    format: FORMAT,
    profile: name,
    guarded: Boolean(guard),
    pi: profile.pi,
    ...(profile.model && { provider: gateway, model: id }),
    thinking: profile.thinking,
    gateways: guard ? ownGateways(profile) : profile.gateways,
    host: profile.ssh?.host,
    workspace: profile.cwd ?? (guard && home.scratchFolder(name)),
    sessionDir: profile.history ? home.sessions(name) : undefined,
    permissions: profile.permissions,
    tools,
    read: guard && { roots: guard.roots, endings: guard.endings },
    systemPrompt,
    appendSystemPrompt,
    extensions: paths(profile.extensions),
    packages: masked(profile.packages),
    skills: paths(profile.skills),
    promptTemplates: paths(profile.prompts),
    httpTools: Object.values(profile.http_tools).map(({ name, method, url, apply_url }) => ({
      ...{ name, method },
      url: withoutQuery(url),
      applyUrl: apply_url && withoutQuery(apply_url),
    })),
    receiptTools: profile.receipt_tools,
    mcpServers: Object.keys(profile.mcp).filter((server) => profile.mcp[server]?.enabled),
    env: { inherit: guard && INHERITED_VARIABLES, pass: profile.pass_env, set: Object.keys(profile.env) },
    args: ['--no-extensions', ...isolation, ...masked(sortArguments(profile.args, 'profile').kept)],
    timeoutSeconds: profile.timeout_seconds,
    sandbox: profile.sandbox,
    rotation: profile.rotation,
  };
  return `${JSON.stringify(contract, null, 2)}\n`;
}
