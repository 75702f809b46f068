import type { ParsedInputOf, UpdateOf } from '../../shared/contract.ts';
import { PierError } from '../../shared/problem.ts';
import { verdictFor } from '../conversations/approvals.ts';
import { decide } from '../conversations/permissions.ts';
import type { Core } from '../core.ts';
import { makePrivateFolder } from '../home/home.ts';
import { commandLine, modelArguments } from '../launch/plan.ts';
import { whenAborted } from '../platform/async.ts';
import { MARK_VARIABLE } from '../processes/marks.ts';
import { defaultProfile } from '../profiles/default-profile.ts';
import { sortArguments } from '../profiles/pi-arguments.ts';
import type { Call } from './connection.ts';

/** Tells `pier pi` how to start pi's terminal UI, and keeps its lease for as long as it stays connected. */
export async function openTerminal(
  { home, settings, profiles, planner, supervisor }: Core,
  { args, variables, canApprove, ...input }: ParsedInputOf<'terminal.open'>,
  call: Call<UpdateOf<'terminal.open'>>,
): Promise<void> {
  const [refused] = sortArguments(args, 'terminal').refused;
  if (refused)
    throw new PierError({ code: 'invalid', message: `Not started: ${refused}.`, hint: 'Leave it out.', field: 'args' });

  const name = input.profile ?? defaultProfile(settings, profiles);
  const cwd = input.cwd ?? profiles.get(name).cwd ?? input.callerCwd;
  const choice = { profile: name, cwd, model: input.model, variables, canAsk: canApprove };
  const { profile, model, plan, notices } = await planner.plan(choice, true);
  const mode = input.permissions ?? profile.permissions;
  const bounds = { cwd: plan.cwd, pierHome: home.path, scratch: home.scratch };

  makePrivateFolder(home.sessions(name));
  const loan = supervisor.lend(plan, {
    needsGate: () => mode !== 'auto',
    async judge(request) {
      const decision = decide(mode, request, bounds);
      return { ...verdictFor(decision, request), mayAsk: decision === 'ask' };
    },
  });
  const choosesModel = args.includes('--model') || args.includes('--provider');
  call.update({
    command: [...commandLine(plan, choosesModel ? [] : modelArguments(model)), ...args],
    cwd: plan.cwd,
    // It belongs to the user's terminal, which Pier's end must not leave in a mess.
    env: { ...loan.env, [MARK_VARIABLE]: 'terminal' },
    notices,
  });
  await whenAborted(call.cancelled);
  loan.end();
}
