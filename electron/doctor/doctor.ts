import type { Finding, Fix } from '../../shared/doctor.ts';
import { splitModel } from '../../shared/models.ts';
import { type Problem, problemOf } from '../../shared/problem.ts';
import { profilePlace } from '../../shared/profile-parts.ts';
import { joinWords } from '../../shared/shell-words.ts';
import { TOUR } from '../../shared/tour.ts';
import type { Core } from '../core.ts';
import { modelsOf } from '../gateways/gateway-store.ts';
import { unstoredProfile } from '../launch/errands.ts';
import { readServerStatus } from '../mcp/server-status.ts';
import type { Profile } from '../profiles/profile-file.ts';
import { diagnose } from './diagnose.ts';
import { runTrial } from './trial.ts';

/** One fault can hide the next, but a gateway has only so many. */
const MAX_FIXES = 8;

/** As little as a request can be while it still has a system prompt and a tool. */
const SMALL: Partial<Profile> = { tools: ['ls'], args: ['--no-skills', '--no-context-files'] };

const failed = (name: string, problem: Problem): Finding => ({
  name,
  status: 'failed',
  detail: problem.message,
  problem,
});
const warning = (name: string, detail: string, problem?: Problem): Finding => ({
  name,
  status: 'warning',
  detail,
  problem,
});

/** A crash comes with a hint for a conversation, and a check has none to resume. */
function trialProblem(error: unknown, { name, args }: Profile): Problem {
  const problem = problemOf(error);
  if (problem.code !== 'crashed' || problem.place) return problem;
  const hasOwnArguments = args.length > 0 && args !== SMALL.args;
  return hasOwnArguments
    ? {
        ...problem,
        hint: `Check the profile’s extra arguments (\`${joinWords(args)}\`) under Advanced › Arguments, and then its extensions.`,
        field: 'args',
        place: profilePlace(name, 'Arguments'),
      }
    : { ...problem, hint: 'Check any extensions that it loads, or try another install.' };
}

/** One round of checks. Each yields its findings as they come, and a failure spares the checks after it. */
export class Doctor {
  readonly #core: Core;
  readonly #cancelled: AbortSignal;
  readonly #fixes: boolean;

  constructor(core: Core, cancelled: AbortSignal, fixes: boolean) {
    this.#core = core;
    this.#cancelled = cancelled;
    this.#fixes = fixes;
  }

  async *everything(): AsyncGenerator<Finding> {
    const { keychain, settings, gateways, profiles } = this.#core;
    await keychain.probed;
    yield keychain.problem
      ? warning('keychain', keychain.problem.message, keychain.problem)
      : { name: 'keychain', status: 'ok', detail: 'Keys are kept in the system keychain.' };
    const { problem } = settings.read();
    if (problem) yield failed('settings', problem);

    const names = profiles.names().filter((name, _index, all) => name !== TOUR || all.length === 1);
    for (const name of names) yield* this.profile(name);

    const checked = names.map((name) => splitModel(profiles.view(name).model).gateway);
    for (const gateway of gateways.list()) {
      const { id, problems } = gateway;
      const name = `gateway ${id}`;
      const [first] = modelsOf(gateway);
      yield* problems.map((problem) => (first ? warning(name, problem.message, problem) : failed(name, problem)));
      if (first && !checked.includes(id)) yield* this.model(`${id}/${first.id}`);
    }
  }

  model(model: string): AsyncGenerator<Finding> {
    const { installs, gateways } = this.#core;
    const { gateway } = splitModel(model);
    // An old default install would have sign-ins of its own, and so none.
    const pi = gateways.find(gateway)?.signIn && installs.builtIn.id;
    return this.#request(`gateway ${gateway}`, unstoredProfile({ ...SMALL, pi, gateways: [gateway] }), model);
  }

  async *profile(profile: string): AsyncGenerator<Finding> {
    const { profiles, planner, supervisor, secrets } = this.#core;
    const name = `profile ${profile}`;
    try {
      const launch = await planner.plan({ profile }, true);
      yield* (profiles.get(profile).flaws ?? []).map((flaw) => warning(name, flaw.message, flaw));
      yield* launch.notices.map((notice) => warning(name, notice));
      yield* this.#request(name, launch.profile, launch.model);

      if (launch.plan.remote) return; // Its servers can be asked only from the host.
      for (const { name: server, state, tools, error } of await readServerStatus(
        supervisor,
        launch,
        () => secrets.known,
        this.#cancelled,
      )) {
        const subject = `MCP server ${server}`;
        const about = { name: `${name}, ${subject}`, subject };
        const hint =
          state === 'needs-auth'
            ? 'Give it a secret header, or run /mcp login in `pier pi`.'
            : 'Check it under Tools › MCP servers.';
        const message = state === 'needs-auth' ? 'It wants a sign-in.' : 'It did not connect.';
        if (state === 'connected') yield { ...about, status: 'ok', detail: `Connected, with ${tools.length} tools.` };
        else if (state !== 'disabled')
          yield {
            ...failed(name, {
              code: 'unreachable',
              message,
              hint,
              details: error,
              field: 'mcp',
              place: profilePlace(profile, 'MCP servers'),
            }),
            ...about,
          };
      }
    } catch (error) {
      yield failed(name, problemOf(error));
    }
  }

  async *#request(name: string, profile: Profile, model: string): AsyncGenerator<Finding> {
    for (let round = 0; !this.#cancelled.aborted; round++) {
      const finding = await this.#try(name, profile, model).catch((error) =>
        failed(name, trialProblem(error, profile)),
      );
      if (!finding.fix || !this.#fixes || round === MAX_FIXES) return yield finding;
      await applyFix(this.#core, finding.fix);
      yield warning(name, `${finding.detail} Fixed: ${finding.fix.label}.`);
    }
  }

  async #try(name: string, profile: Profile, model: string): Promise<Finding> {
    const { version, error, calledTool, firstReplyMs } = await runTrial(
      this.#core.errands,
      profile,
      model,
      this.#cancelled,
    );
    if (error !== undefined) {
      const { problem, fix } = await diagnose(this.#core, model, error);
      return { ...failed(name, problem), fix };
    }
    const answered = `${model} answered in ${Math.round(firstReplyMs)} ms, through pi ${version}`;
    if (calledTool !== false)
      return { name, status: 'ok', detail: `${answered}${calledTool ? ', and called a tool' : ''}.` };
    const hint = 'The model or its server may not do tool calling, which pi needs for all but chat.';
    const problem: Problem = {
      code: 'model',
      message: `${answered}, but did not call the tool that it was asked to.`,
      hint,
    };
    return warning(name, problem.message, problem);
  }
}

export async function applyFix({ gatewayDesk }: Core, { gateway, changes }: Fix): Promise<void> {
  await gatewayDesk.editor.patch(gateway, changes);
}
