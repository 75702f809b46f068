import { failoverSettings } from '../failover/settings.ts';
import type { Profile } from '../profiles/profile-file.ts';
import type { Additions } from './additions.ts';

export interface Shell {
  /** Left out, pi chooses. */
  program?: string;
  /** Runs before each command. */
  prefix: string;
}

export function shellOf({ settings }: Additions): Shell {
  const prefix = [
    // pi needs the variable to start sub-agents, but in its shell it would break `code` and every other Electron app.
    'unset ELECTRON_RUN_AS_NODE',
    'if [ -n "$PIER_NODE_OPTIONS" ]; then export NODE_OPTIONS="$PIER_NODE_OPTIONS"; fi',
    settings.shellCommandPrefix,
  ];
  return { program: settings.shellPath as string | undefined, prefix: prefix.filter(Boolean).join('\n') };
}

/** pi's settings.json: the followed settings, under what the profile and Pier itself decide. */
export function renderSettingsJson(profile: Profile, additions: Additions, shell: Shell): string {
  const { settings, skills, prompts, themes } = additions;
  // Extensions load by name and before the gate, and packages have been resolved into them.
  const { packages: _resolved, extensions: _named, sessionDir: _managed, ...followed } = settings;
  const decided = {
    defaultTools: profile.tools,
    defaultProjectTrust: 'never',
    // pi's default makes paid requests while idle.
    cacheWarming: followed.cacheWarming === 'off' ? 'off' : 'streaming',
    shellPath: shell.program,
    shellCommandPrefix: shell.prefix,
    enabledModels: profile.cycle_models.length > 0 ? profile.cycle_models : followed.enabledModels,
    modelThinkingLevels: { ...(followed.modelThinkingLevels as object), ...profile.thinking_levels },
    skills,
    prompts,
    themes,
    ...failoverSettings(profile, followed),
  };
  return JSON.stringify({ ...followed, ...decided }, null, 2);
}
