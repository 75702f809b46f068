import type { remoteMethods } from '../../shared/methods/remotes.ts';
import type { Core } from '../core.ts';
import { checkHost } from '../remote/check.ts';
import type { Handlers } from './connection.ts';

export function remoteHandlers(core: Core): Pick<Handlers, keyof typeof remoteMethods> {
  return {
    'remotes.check': ({ name, ssh, cwd }, { cancelled }) =>
      checkHost(core, { ...core.profiles.get(name), ssh, cwd }, cancelled),
  };
}
