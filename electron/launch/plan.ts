import { join } from 'node:path';
import type { Install } from '../../shared/install.ts';
import { BROKER_VARIABLE } from '../companion/protocol.ts';
import type { Provider } from '../gateways/provider.ts';
import { commandOf } from '../installs/command.ts';
import type { Profile } from '../profiles/profile-file.ts';
import type { Environment } from './login-environment.ts';
import { renderModelsJson } from './models-json.ts';

export interface LaunchInputs {
  profile: Profile;
  gateways: Map<string, Provider>;
  install: Install;
  /** A real path. */
  cwd: string;
  agentDir: string;
  sessionDir: string;
  environment: Environment;
  brokerOrigin: string;
  companionSource: string;
}

/**
 * All that decides how a pi behaves, apart from its model, which can change while it runs. Two equal plans give
 * interchangeable processes. It holds no secret and nothing particular to one launch.
 */
export interface LaunchPlan {
  profile: string;
  gateways: string[];
  command: [file: string, ...args: string[]];
  cwd: string;
  env: Environment;
  agentDir: string;
  /** By path within the agent dir. */
  files: Record<string, string>;
}

/** Here a sub-agent's pi, which Pier does not start, finds the companion by itself. */
const COMPANION_FILE = join('extensions', 'pier.js');

export function planLaunch(inputs: LaunchInputs): LaunchPlan {
  const { profile, gateways, install, cwd, agentDir, brokerOrigin } = inputs;
  // Electron's Node refuses some of Node's options, and they are meant for the user's programs, not for pi.
  const { NODE_OPTIONS, ...environment } = inputs.environment;
  const settings = {
    defaultTools: profile.tools,
    defaultProjectTrust: 'never',
    cacheWarming: 'streaming', // pi's default makes paid requests while idle.
    // pi needs the variable to start sub-agents, but in its shell it would break `code` and every other Electron app.
    shellCommandPrefix: `unset ELECTRON_RUN_AS_NODE${NODE_OPTIONS ? '; export NODE_OPTIONS="$PIER_NODE_OPTIONS"' : ''}`,
  };
  return {
    profile: profile.name,
    gateways: [...gateways.keys()],
    command: [
      ...commandOf(install),
      ...['--mode', 'rpc'],
      '--no-approve',
      '--no-extensions',
      ...['--extension', join(agentDir, COMPANION_FILE)],
      ...['--session-dir', inputs.sessionDir], // Even an untrusted project could otherwise move the sessions.
    ],
    cwd,
    env: {
      ...environment,
      ...(NODE_OPTIONS && { PIER_NODE_OPTIONS: NODE_OPTIONS }),
      ELECTRON_RUN_AS_NODE: '1',
      PI_CODING_AGENT_DIR: agentDir,
      PI_SKIP_VERSION_CHECK: '1',
      [BROKER_VARIABLE]: brokerOrigin,
    },
    agentDir,
    files: {
      'models.json': renderModelsJson(gateways, brokerOrigin),
      'settings.json': JSON.stringify(settings, null, 2),
      [COMPANION_FILE]: inputs.companionSource,
    },
  };
}
