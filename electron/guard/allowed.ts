// What a guarded profile lets in, worked out from its file alone.
import { splitModel } from '../../shared/models.ts';
import { declaredToolNames } from '../http-tools/plan.ts';
import type { Environment } from '../launch/login-environment.ts';
import type { Profile } from '../profiles/profile-file.ts';

/** With `--no-extensions`, which every launch has, these leave pi nothing to discover. */
export const NO_DISCOVERY = ['--no-skills', '--no-prompt-templates', '--no-context-files'];

/** What pi needs to start, to draw in a terminal and to reach a sign-in's provider. Compared in upper case. */
export const INHERITED_VARIABLES = [
  ...['PATH', 'HOME', 'USER', 'LANG', 'LC_ALL', 'LC_CTYPE', 'TZ', 'TMPDIR', 'TERM', 'COLORTERM', 'PI_OFFLINE'],
  ...['HTTP_PROXY', 'HTTPS_PROXY', 'ALL_PROXY', 'NO_PROXY', 'NODE_EXTRA_CA_CERTS', 'SSL_CERT_FILE', 'SSL_CERT_DIR'],
  ...(process.platform === 'win32'
    ? ['SYSTEMROOT', 'COMSPEC', 'PATHEXT', 'PROGRAMFILES', 'USERPROFILE', 'TEMP', 'TMP']
    : []),
];

export function mayInherit({ pass_env }: Profile, name: string): boolean {
  return INHERITED_VARIABLES.includes(name.toUpperCase()) || pass_env.includes(name);
}

export function inheritedBy(profile: Profile, environment: Environment): Environment {
  return Object.fromEntries(Object.entries(environment).filter(([name]) => mayInherit(profile, name)));
}

export function allowedTools(profile: Profile): string[] {
  return [...new Set([...profile.tools, ...declaredToolNames(profile), ...(profile.guard?.extra_tools ?? [])])];
}

export function toolArguments(tools: string[]): string[] {
  return tools.length > 0 ? ['--tools', tools.join()] : ['--no-tools'];
}

export type ModelChoices = Pick<Profile, 'gateways' | 'model' | 'cycle_models' | 'fallback_models'>;

/** Unless it lists some, those of its own models. */
export function ownGateways({ gateways, model, cycle_models, fallback_models }: ModelChoices): string[] {
  const models = [model, ...cycle_models, ...fallback_models].filter(Boolean);
  return gateways ?? [...new Set(models.map((name) => splitModel(name).gateway))];
}
