import { join, posix } from 'node:path';
import { setsLimit } from '../../shared/budget.ts';
import type { Install } from '../../shared/install.ts';
import { splitModel } from '../../shared/models.ts';
import { hasUnbridged, TOOLS } from '../../shared/profile.ts';
import type { BridgePlan } from '../bridge/plan.ts';
import { BUDGET_VARIABLE } from '../budgets/protocol.ts';
import { BROKER_VARIABLE, GUARD_VARIABLE, TOOLS_VARIABLE, TRUSTED_VARIABLE } from '../companion/protocol.ts';
import { FAILOVER_VARIABLE } from '../failover/protocol.ts';
import type { Provider } from '../gateways/provider.ts';
import { NO_DISCOVERY, toolArguments } from '../guard/allowed.ts';
import type { GuardLimits } from '../guard/limits.ts';
import type { HttpToolsPlan } from '../http-tools/plan.ts';
import { commandOf } from '../installs/command.ts';
import { has } from '../installs/features.ts';
import { renderMcpJson, serverRoutes } from '../mcp/mcp-json.ts';
import { sortArguments } from '../profiles/pi-arguments.ts';
import type { Profile } from '../profiles/profile-file.ts';
import type { RemotePlan } from '../remote/plan.ts';
import type { SandboxLimits } from '../sandbox/limits.ts';
import type { ServerRoute } from '../secrets/server-routes.ts';
import type { Additions } from './additions.ts';
import type { Environment } from './login-environment.ts';
import { renderModelsJson } from './models-json.ts';
import { renderSettingsJson, shellOf } from './settings-json.ts';

export interface LaunchInputs {
  profile: Profile;
  gateways: Map<string, Provider>;
  install: Install;
  additions: Additions;
  guard?: GuardLimits;
  /** Of the prompts and code among the additions. */
  revision: string;
  /** A real path, or a remote folder's name. */
  cwd: string;
  agentDir: string;
  sessionDir: string;
  environment: Environment;
  secretVariables: string[];
  brokerOrigin: string;
  companionSource: string;
}

/**
 * All that decides how a pi behaves, apart from its model, which can change while it runs. Two equal plans give
 * interchangeable processes. It holds no gateway's key and nothing particular to one launch.
 */
export interface LaunchPlan {
  profile: string;
  version: string;
  /** Those that its lease opens. */
  gateways: string[];
  servers: Record<string, ServerRoute>;
  /** What starts the install. */
  program: [file: string, ...args: string[]];
  args: string[];
  /** For a pi that would keep a resumed session's tools, and so miss those that were switched on since. */
  resumeArgs: string[];
  /** The user's. They go last, where a flag that lacks its value cannot swallow one of Pier's. */
  extraArgs: string[];
  cwd: string;
  env: Environment;
  /** The names in `env` whose values no window may see. */
  secretVariables: string[];
  agentDir: string;
  /** By path within the agent dir. */
  files: Record<string, string>;
  links: Record<string, string>;
  /** Skills and prompt templates that pi reads from elsewhere when it starts. */
  resources: string[];
  /** Whether code other than pi's and Pier's runs in it. */
  hasExtensions: boolean;
  guard?: GuardLimits;
  sandbox?: SandboxLimits;
  bridges?: BridgePlan;
  httpTools?: HttpToolsPlan;
  /** Set for a launch on a host. Its paths are then the host's, or stand-ins for them. */
  remote?: RemotePlan;
  revision: string;
}

/** Here a sub-agent's pi, which Pier does not start, finds the companion by itself. */
export const COMPANION_FILE = 'extensions/pier.js';

/** pi's MCP client, and the two tools through which it can offer a server's. */
const MCP_EXTENSIONS = ['builtin:mcp', 'builtin:codemode', 'builtin:tool-search'];

/** What a sandboxed pi falls back on if the companion is ever missing. pi quotes it when it finds no such file. */
const UNLOADED_SHELL = '/dev/null/Pier’s sandbox is not loaded';

function each(flag: string, values: (string | undefined)[]): string[] {
  return values.flatMap((value) => (value ? [flag, value] : []));
}

function guardArguments({ skills, prompts, appendedPrompts }: Additions): string[] {
  return [
    ...NO_DISCOVERY,
    ...each('--skill', skills),
    ...each('--prompt-template', prompts),
    ...(appendedPrompts.length > 0 ? [] : ['--append-system-prompt', '']), // Or pi would look for a file to append.
  ];
}

function argumentsOf({ profile, install, additions, agentDir, sessionDir }: LaunchInputs): string[] {
  const { extensions, basePrompt, appendedPrompts, trustedFolder } = additions;
  const mayHaveServers =
    hasUnbridged(Object.values(profile.mcp)) || (extensions.length > 0 && !profile.guard) || trustedFolder;
  const builtIn = mayHaveServers && has(install, 'mcp') ? MCP_EXTENSIONS : [];
  return [
    ...(trustedFolder ? [] : ['--no-approve']), // Otherwise the companion answers, for that one folder.
    '--no-extensions',
    // The companion comes last, so that its gate sees each call's final input.
    ...each('--extension', [...builtIn, ...extensions, (profile.ssh ? posix.join : join)(agentDir, COMPANION_FILE)]),
    ...each('--session-dir', [sessionDir]), // Even an untrusted project could otherwise move the sessions.
    // A trusted project's settings could switch these on again.
    ...each('--exclude-tools', [TOOLS.filter((tool) => !profile.tools.includes(tool)).join()]),
    ...each('--thinking', [profile.thinking]),
    ...each('--system-prompt', [basePrompt]),
    ...each('--append-system-prompt', appendedPrompts),
    ...(profile.guard ? guardArguments(additions) : []),
  ];
}

function resumeArgumentsOf({ profile, install }: LaunchInputs): string[] {
  const isDecided = profile.guard || profile.args.some((word) => /^(--no-(builtin-)?tools|-nb?t)$/.test(word));
  if (isDecided || !has(install, 'keptTools')) return [];
  return each('--tools', [profile.tools.map((tool) => `+${tool}`).join()]);
}

export function planLaunch(inputs: LaunchInputs): LaunchPlan {
  const { profile, gateways, install, additions, cwd, agentDir, brokerOrigin, secretVariables, revision } = inputs;
  // Electron's Node refuses some of Node's options, and they are meant for the user's programs, not for pi.
  const { NODE_OPTIONS, ...environment } = inputs.environment;
  const usesAzure = [...gateways].some(([id, { api }]) => id === 'azure' || api === 'azure-openai-responses');
  const shell = { ...shellOf(additions), ...(profile.sandbox && { program: UNLOADED_SHELL }) };
  return {
    profile: profile.name,
    version: install.version,
    gateways: [...gateways.keys()],
    servers: serverRoutes(profile.mcp),
    program: commandOf(install),
    args: argumentsOf(inputs),
    resumeArgs: resumeArgumentsOf(inputs),
    extraArgs: sortArguments(profile.args, 'profile').kept,
    cwd,
    env: {
      ...environment,
      // pi would prefer these to the broker's address.
      ...(usesAzure && { AZURE_OPENAI_BASE_URL: '', AZURE_OPENAI_RESOURCE_NAME: '' }),
      ...(NODE_OPTIONS && { PIER_NODE_OPTIONS: NODE_OPTIONS }),
      ...(additions.trustedFolder && { [TRUSTED_VARIABLE]: additions.trustedFolder }),
      ...(!has(install, 'defaultTools') && { [TOOLS_VARIABLE]: profile.tools.join() }),
      ...(inputs.guard && { [GUARD_VARIABLE]: '1' }),
      ...(profile.fallback_models.length > 0 && { [FAILOVER_VARIABLE]: '1' }),
      ...(setsLimit(profile.budget) && { [BUDGET_VARIABLE]: '1' }),
      ELECTRON_RUN_AS_NODE: '1',
      PI_CODING_AGENT_DIR: agentDir,
      PI_SKIP_VERSION_CHECK: '1',
      [BROKER_VARIABLE]: brokerOrigin,
    },
    secretVariables,
    agentDir,
    files: {
      'models.json': renderModelsJson(gateways, brokerOrigin),
      'settings.json': renderSettingsJson(profile, additions, shell),
      'mcp.json': renderMcpJson(profile.mcp, brokerOrigin),
      [COMPANION_FILE]: inputs.companionSource,
    },
    links: additions.links,
    resources: [...additions.skills, ...additions.prompts, ...(additions.trustedFolder ? projectResources(cwd) : [])],
    hasExtensions: additions.extensions.length > 0,
    guard: inputs.guard,
    revision,
  };
}

function projectResources(cwd: string): string[] {
  return [join(cwd, '.pi', 'skills'), join(cwd, '.pi', 'prompts'), join(cwd, '.agents', 'skills')];
}

/** The whole command. `own` is what is particular to one launch: its mode, model and session. */
export function commandLine({ program, args, guard, extraArgs }: LaunchPlan, own: string[]): LaunchPlan['program'] {
  return [...program, ...args, ...(guard ? toolArguments(guard.tools) : []), ...own, ...extraArgs];
}

export function modelArguments(model: string): string[] {
  const { gateway, id } = splitModel(model);
  return model ? ['--provider', gateway, '--model', id] : [];
}

/** For a pi that Pier drives. With no session file, it keeps no conversation. */
export function conversationCommand(plan: LaunchPlan, model: string, sessionFile?: string): LaunchPlan['program'] {
  const session = sessionFile ? ['--session', sessionFile, ...plan.resumeArgs] : ['--no-session'];
  return commandLine(plan, ['--mode', 'rpc', ...modelArguments(model), ...session]);
}
