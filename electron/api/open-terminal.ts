import type { ParsedInputOf, UpdateOf } from '../../shared/contract.ts';
import { PierError } from '../../shared/problem.ts';
import { localBounds, verdictFor } from '../approvals/decision.ts';
import { decideInProfile } from '../approvals/standing.ts';
import { TerminalClaims } from '../conversations/terminal-claims.ts';
import type { Core } from '../core.ts';
import { sessionFolder } from '../history/folders.ts';
import { mendSession } from '../history/mend.ts';
import { makePrivateFolder } from '../home/home.ts';
import { commandLine, modelArguments } from '../launch/plan.ts';
import { whenAborted } from '../platform/async.ts';
import { MARK_VARIABLE } from '../processes/marks.ts';
import { sortArguments } from '../profiles/pi-arguments.ts';
import { onlyHere } from '../remote/only-here.ts';
import type { Call } from './connection.ts';
import { choiceFor } from './run-turn.ts';

/** Tells `pier pi` how to start pi's terminal UI, and keeps its lease for as long as it stays connected. */
export async function openTerminal(
  core: Core,
  { args, variables, canApprove, ...input }: ParsedInputOf<'terminal.open'>,
  call: Call<UpdateOf<'terminal.open'>>,
): Promise<void> {
  const { home, planner, supervisor, history, conversations } = core;
  const choice = await choiceFor(core, input);
  const { guard, ssh } = core.profiles.get(choice.profile);
  if (ssh) throw onlyHere('pi’s terminal UI', ssh.host, 'Send a prompt in a window, or with `pier run`.');
  const [refused] = sortArguments(args, 'terminal', Boolean(guard)).refused;
  if (refused)
    throw new PierError({ code: 'invalid', message: `Not started: ${refused}.`, hint: 'Leave it out.', field: 'args' });

  const conversation = input.conversation ? await conversations.get(input.conversation) : undefined;
  const { profile, model, plan, notices } = await planner.plan({ ...choice, variables, canAsk: canApprove }, true);
  const mode = input.permissions ?? conversation?.transcript.permissions ?? profile.permissions;
  const bounds = localBounds(home, plan.cwd);

  makePrivateFolder(sessionFolder(home, profile));
  const claims = new TerminalClaims(conversations, call.cancelled);
  const file = conversation && history.locate(conversation.id)?.path;
  await claims.claim({ pid: 0, sessionFile: file });
  if (file) await mendSession(file);
  const session = file ? ['--session', file] : [];
  const loan = supervisor.lend(plan, {
    checkIn: (checkIn) => claims.claim(checkIn),
    needsGate: () => mode !== 'auto',
    async judge(request) {
      const decision = decideInProfile(core.profiles, profile.name, mode, request, bounds);
      return { ...verdictFor(decision, request), mayAsk: decision === 'ask' };
    },
  });
  const choosesModel = args.includes('--model') || args.includes('--provider');
  call.update({
    command: [...commandLine(plan, choosesModel ? [] : modelArguments(model)), ...session, ...args],
    cwd: plan.cwd,
    // It belongs to the user's terminal, which Pier's end must not leave in a mess.
    env: { ...loan.env, [MARK_VARIABLE]: 'terminal' },
    notices,
  });
  await whenAborted(call.cancelled);
  loan.end();
}
