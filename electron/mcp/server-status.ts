import { execa } from 'execa';
import { z } from 'zod';
import type { ServerStatus } from '../../shared/launch.ts';
import { describeProblem, PierError } from '../../shared/problem.ts';
import { has } from '../installs/features.ts';
import type { Launch } from '../launch/planner.ts';
import type { Supervisor } from '../launch/supervisor.ts';
import { tryParseObject } from '../platform/json.ts';
import { onlyStdio } from '../processes/stdio.ts';
import { redact } from '../secrets/redact.ts';
import { findRelayedProblem } from '../secrets/relayed-problem.ts';

/** pi gives a server a minute. */
const PATIENCE_MS = 70_000;

const reportSchema = z.object({
  servers: z.array(
    z.object({
      name: z.string(),
      state: z.enum(['connected', 'disabled', 'needs-auth']).catch('failed' as never),
      tools: z.array(z.string()),
      error: z.string().optional(),
    }),
  ),
  errors: z.array(z.string()),
});

/** Has the profile's own pi connect to each server that is not bridged, as a conversation would. */
export async function readServerStatus(
  supervisor: Supervisor,
  { profile, plan }: Launch,
  known: () => string[],
  cancelSignal: AbortSignal,
): Promise<ServerStatus[]> {
  const names = Object.entries(profile.mcp).flatMap(([name, { bridge }]) => (bridge ? [] : [name]));
  if (names.length === 0 || !has(plan, 'mcp')) return [];
  const loan = supervisor.lend(plan, { judge: async () => ({ allow: false, reason: '' }), needsGate: () => true });
  const [file, ...args] = plan.program;
  const { stdout, stderr } = await execa(file, [...args, 'mcp', 'list', '--json'], {
    cwd: plan.cwd,
    env: loan.env,
    extendEnv: false,
    stdio: onlyStdio('ignore', 'pipe', 'pipe'),
    timeout: PATIENCE_MS,
    cancelSignal,
    reject: false,
  }).finally(loan.end);

  const { data: report } = reportSchema.safeParse(tryParseObject(stdout));
  if (!report) {
    const details = redact(stderr, known()).slice(-1000); // Cut last, since half a key is not recognised.
    throw new PierError({ code: 'crashed', message: 'pi did not report on its servers.', hint: 'Try again.', details });
  }
  return names.map((name) => {
    const unusable = {
      name,
      state: 'failed',
      tools: [],
      error: report.errors.find((text) => text.includes(`"${name}"`)),
    };
    const { error, ...status } = report.servers.find((server) => server.name === name) ?? unusable;
    const relayed = findRelayedProblem(error ?? '');
    return { ...status, error: relayed ? describeProblem(relayed) : error && redact(error, known()) } as ServerStatus;
  });
}
