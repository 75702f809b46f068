import { delimiter } from 'node:path';
import { isCredential, MIN_KEY_LENGTH } from '../../shared/credentials.ts';
import type { Environment } from './login-environment.ts';

/** These look like credentials, but only name an agent's socket, a proxy or a setting of git. */
const ALWAYS_PASSED =
  /^(SSH_AUTH_SOCK|GNOME_KEYRING_CONTROL|XDG_SESSION_COOKIE|GIT_CONFIG_KEY_\d+|(https?|all|no)_proxy)$/i;

/**
 * Set by Electron, a shell or an outer pi or Pier for themselves, and wrong for this pi. direnv and mise keep a packed
 * copy of the variables that they changed, credentials included.
 */
const NOT_INHERITED =
  /^(ELECTRON_|CHROME_DESKTOP$|DIRENV_(?!CONFIG$)|__MISE_|ORIGINAL_XDG_|PIER_(?!HOME$|KEYCHAIN$)|PI_(CODING_AGENT|MANAGED_INSTALL_ROOT$|SESSION_|PACKAGE_DIR$)|(OLD)?PWD$|SHLVL$|_$)/;

export function holdsKey(value: string, keys: string[]): boolean {
  return keys.some((key) => key.length >= MIN_KEY_LENGTH && value.includes(key));
}

function looksLikeCredential(name: string, value: string): boolean {
  return !ALWAYS_PASSED.test(name) && isCredential(name, value);
}

export function credentialsIn(environment: Environment): Environment {
  return Object.fromEntries(Object.entries(environment).filter(([name, value]) => looksLikeCredential(name, value)));
}

interface Rules {
  /** Names that the user passes on although they look like credentials. */
  passed?: string[];
  /** Gateways' keys, which are never passed, whatever the variable is called. */
  keys?: string[];
  /** The variables from which gateways take their keys. */
  keyVariables?: string[];
  toolFolders?: string[];
  /** The profile's own variables, which no rule withholds. */
  set?: Environment;
}

/** The user's environment as pi and its shell commands may see it. */
export function agentEnvironment(
  login: Environment,
  { passed = [], keys = [], keyVariables = [], toolFolders = [], set = {} }: Rules = {},
): Environment {
  const kept = Object.entries(login).filter(
    ([name, value]) =>
      !NOT_INHERITED.test(name) &&
      !holdsKey(value, keys) &&
      !keyVariables.includes(name) &&
      (passed.includes(name) || !looksLikeCredential(name, value)),
  );
  // git refuses to run with a gap among its numbered settings.
  const isLost = (name: string): boolean => !kept.some(([other]) => other === name);
  const hasGitGap = Object.keys(login).some((name) => name.startsWith('GIT_CONFIG_VALUE_') && isLost(name));
  const direct = [login.NO_PROXY, login.no_proxy, set.NO_PROXY, set.no_proxy, '127.0.0.1'].flatMap((hosts) =>
    hosts ? hosts.split(',') : [],
  );
  const noProxy = direct.includes('*') ? '*' : [...new Set(direct)].join(',');
  return {
    ...Object.fromEntries(kept),
    ...set,
    ...(hasGitGap && { GIT_CONFIG_COUNT: '0' }),
    PATH: [set.PATH ?? login.PATH, ...toolFolders].filter(Boolean).join(delimiter),
    NO_PROXY: noProxy,
    no_proxy: noProxy,
  };
}
