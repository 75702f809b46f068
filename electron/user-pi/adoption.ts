import { createHmac, randomBytes } from 'node:crypto';
import { existsSync } from 'node:fs';
import { basename, dirname, join, relative } from 'node:path';
import type { Fields } from '../../shared/fields.ts';
import { PierError, problemOf } from '../../shared/problem.ts';
import type { ServerDraft } from '../../shared/profile.ts';
import { joinWords } from '../../shared/shell-words.ts';
import type { Adoption, UserPiReview } from '../../shared/user-pi.ts';
import type { SurveyResult } from '../companion/protocol.ts';
import type { Core } from '../core.ts';
import { secretSites } from '../gateways/secret-sites.ts';
import { PROMPT_FILES } from '../home/home.ts';
import { CONTEXT_FILES } from '../launch/context-revision.ts';
import { unstoredProfile } from '../launch/errands.ts';
import { whyNotShared } from '../logins/login-file.ts';
import { isWithin } from '../platform/paths.ts';
import { usableModels } from '../profiles/models.ts';
import { parseStoredValue } from '../secrets/references.ts';
import { maskCredentials } from '../trust/mask.ts';
import { type Holdings, readHoldings } from './holdings.ts';
import type { UserPi } from './user-pi.ts';

/** Every command is spelled out, since adopting it agrees to it. */
function describeSecrets(stored: string[]): string {
  const sources = stored.map(parseStoredValue).map((value) => {
    if (value.kind === 'command') return `runs ${maskCredentials(value.command, [])}`;
    return value.kind === 'variables' ? `reads ${value.names.join(', ')}` : 'key copied to the keychain';
  });
  return [...new Set(sources)].join('; ') || 'no key';
}

/** With all that decides what it runs or sends. */
function describeServer({ url, command = '', args, cwd, env, headers }: ServerDraft): string {
  const entries = (url ? headers : env).map(({ name, value = '', secret }) =>
    secret
      ? `${name} copied to the keychain`
      : value.startsWith('!')
        ? `${name} ${describeSecrets([value])}`
        : `${name}=${joinWords([value])}`,
  );
  const target = url ?? `runs ${joinWords([command, ...args])}${cwd ? ` in ${joinWords([cwd])}` : ''}`;
  return [target, ...entries].join('; ');
}

/** With the keys that pi takes from the shell, and less what Pier has a gateway for already. */
async function newHoldings({ gateways, gatewayDesk }: Core, userPi: UserPi): Promise<Holdings> {
  const holdings = readHoldings(userPi);
  const { providers, signIns, notes } = holdings;
  const shellKeys = await gatewayDesk.shellKeys.list();
  for (const { preset, variable } of shellKeys) {
    // Where providers share a variable, the key is for one of them.
    const isFirst = shellKeys.find((key) => key.variable === variable)?.preset === preset;
    const isWanted = providers[preset] ? !providers[preset].apiKey : isFirst && !signIns.includes(preset);
    if (isWanted) providers[preset] = { ...providers[preset], apiKey: `$${variable}` };
  }
  for (const id of Object.keys(providers).filter((id) => gateways.find(id))) {
    notes.push(`Pier already has a gateway “${id}”, which stays as it is.`);
    delete providers[id];
  }
  return holdings;
}

/** The digest covers keys and goes to a window, which must not be able to test guesses against it. */
const DIGEST_KEY = randomBytes(32);

async function examine(core: Core, userPi: UserPi): Promise<Holdings & { found: SurveyResult; digest: string }> {
  const holdings = await newHoldings(core, userPi);
  const found = await core.survey.agentDir(userPi.folder);
  const agreed = JSON.stringify([holdings.providers, holdings.servers, found.extensions, found.packages]);
  return { ...holdings, found, digest: createHmac('sha256', DIGEST_KEY).update(agreed).digest('hex') };
}

export async function reviewUserPi(core: Core, userPi: UserPi): Promise<UserPiReview> {
  const { folder } = userPi;
  const { providers, signIns, servers, notes, found, digest } = await examine(core, userPi);
  const unshared = signIns.length > 0 && (await whyNotShared(userPi, core.installs));
  const enabled = (paths: string[]): string[] => paths.filter((path) => !path.startsWith('-'));
  const hostOf = (id: string, { baseUrl }: Fields): string | undefined =>
    URL.parse(String(baseUrl ?? core.gatewayDesk.catalogue.provider(id)?.baseUrl))?.host;

  return {
    folder,
    digest,
    gateways: Object.entries(providers).map(([id, entry]) => ({
      id,
      host: hostOf(id, entry),
      key: describeSecrets(secretSites(entry).map(({ text }) => text)),
    })),
    signIns: unshared ? [] : signIns,
    extensions: found.extensions.map((path) => (isWithin(folder, path) ? relative(folder, path) : path)),
    packages: found.packages.map(({ source, isInstalled }) => (isInstalled ? source : `${source} (not installed)`)),
    skills: enabled(found.skills).map((path) =>
      basename(path) === 'SKILL.md' ? basename(dirname(path)) : basename(path, '.md'),
    ),
    prompts: enabled(found.prompts).map((path) => `/${basename(path, '.md')}`),
    files: ['settings.json', ...CONTEXT_FILES, ...Object.values(PROMPT_FILES)].filter((name) =>
      existsSync(join(folder, name)),
    ),
    trustDecisions: Object.keys(userPi.read('trust.json')).length,
    servers: servers.map((server) => ({ name: server.name, target: describeServer(server) })),
    notes: [...notes, ...(unshared ? [unshared] : [])],
  };
}

/** Sign-ins, and providers that an extension adds, are known only to a pi that has loaded the set-up. */
async function adoptSignIns({ errands, gateways, gatewayDesk }: Core, signIns: string[]): Promise<string[]> {
  const profile = unstoredProfile({ follow_pi: true });
  const states = await errands.run({ profile }, (agent) => agent.errand('providers', null));
  const usable = states.filter(
    ({ id, isFromExtension, models }) => (isFromExtension || signIns.includes(id)) && models.length > 0,
  );
  for (const { id, models } of usable)
    if (!gateways.find(id)?.provider) await gatewayDesk.editor.saveSignIn(id, models);
  return signIns.filter((id) => !usable.some((state) => state.id === id));
}

/**
 * Makes a profile that follows the user's own pi. `seen` is the digest of its review. One entry that cannot be brought
 * along spares the rest.
 */
export async function adoptUserPi(core: Core, userPi: UserPi, name: string, seen: string): Promise<Adoption> {
  const { gateways, gatewayDesk, profileDesk } = core;
  profileDesk.requireFree(name);
  const { providers, signIns, servers, digest } = await examine(core, userPi);
  if (digest !== seen) {
    const message = 'Your pi set-up changed while you were looking at it.';
    throw new PierError({ code: 'conflict', message, hint: 'Look at it again.' });
  }
  const notes: string[] = [];
  const noting =
    (subject: string) =>
    (error: unknown): undefined => {
      const { message, details = '' } = problemOf(error);
      notes.push(`${subject}: ${message} ${details}`.trim());
    };

  for (const [id, entry] of Object.entries(providers))
    await gatewayDesk.editor.adopt(id, entry).catch(noting(`“${id}” is left out`));
  const missing = (await adoptSignIns(core, signIns).catch(noting('Its sign-ins could not be read'))) ?? [];
  notes.push(...missing.map((id) => `Sign in to “${id}” again, under Gateways.`));

  const { defaultProvider, defaultModel } = userPi.read('settings.json');
  const models = usableModels(gateways, {});
  const theirs = models.find((model) => model === `${defaultProvider}/${defaultModel}`);
  if (defaultModel && !theirs && models.length > 0)
    notes.push(`Its default model, ${defaultModel}, is not to be had yet.`);
  const model = theirs ?? (await profileDesk.defaultModel(unstoredProfile({ follow_pi: true })).catch(() => models[0]));
  await profileDesk.addAgreed({ name, model, follow_pi: true, mcp: servers });
  return { profile: name, notes };
}
