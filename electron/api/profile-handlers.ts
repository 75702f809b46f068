import type { Inspection } from '../../shared/launch.ts';
import type { profileMethods } from '../../shared/methods/profiles.ts';
import { problemOf } from '../../shared/problem.ts';
import type { ProfileView } from '../../shared/profile.ts';
import type { Core } from '../core.ts';
import { unstoredProfile } from '../launch/errands.ts';
import { previewLaunch } from '../launch/preview.ts';
import { readServerStatus } from '../mcp/server-status.ts';
import type { Handlers } from './connection.ts';
import { openTerminal } from './open-terminal.ts';

export function profileHandlers(core: Core): Pick<Handlers, keyof typeof profileMethods> {
  const { home, profiles, profileDesk: desk, planner, supervisor, packages, secrets } = core;
  const viewAfter = (change: Promise<void>, name: string): Promise<ProfileView> =>
    change.then(() => profiles.view(name));
  return {
    'profiles.add': (draft) => viewAfter(desk.add(draft), draft.name),
    'profiles.edit': (draft) => viewAfter(desk.edit(draft), draft.name),
    'profiles.duplicate': ({ from, name }) =>
      viewAfter(
        desk.duplicate(from, name).then(() => core.bundles.linkCopy(from, name)),
        name,
      ),
    'profiles.rename': ({ from, name }) => viewAfter(desk.rename(from, name), name),
    'profiles.delete': ({ name }) => desk.delete(name),
    'profiles.removeServer': ({ name, server }) => desk.removeTable(name, 'mcp', server),
    'profiles.defaultModel': ({ name }) => desk.defaultModel(name ? profiles.get(name) : unstoredProfile()),

    async 'profiles.inspect'({ name, cwd }): Promise<Inspection> {
      try {
        const launch = await planner.plan({ profile: name, cwd, canAsk: true }, false);
        return { notices: launch.notices, preview: previewLaunch(launch, home, secrets.known) };
      } catch (error) {
        return { problem: problemOf(error), notices: [] };
      }
    },
    'profiles.serverStatus': async ({ name }, { cancelled }) =>
      readServerStatus(supervisor, await planner.plan({ profile: name }, true), () => secrets.known, cancelled),
    'packages.fetch': ({ source }, { cancelled, update }) =>
      packages.fetch(source, { signal: cancelled, onProgress: update }),

    'terminal.open': (input, call) => openTerminal(core, input, call),
  };
}
