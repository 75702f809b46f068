import { diskFaultIn, diskProblem } from './disk-problem.ts';
import type { Place } from './place.ts';
import type { TrustScope } from './trust.ts';

export type ProblemCode =
  | 'invalid'
  | 'not_found'
  | 'conflict'
  | 'forbidden'
  | 'key'
  | 'unreachable'
  | 'model'
  | 'gate'
  | 'trust'
  | 'crashed'
  | 'timed_out'
  | 'budget'
  | 'disk'
  | 'internal';

/** An expected failure, in the user's terms. It crosses IPC and the socket as a plain value. */
export interface Problem {
  code: ProblemCode;
  /** The cause. */
  message: string;
  /** The next step. */
  hint: string;
  /** Someone else's words on it: a gateway's answer, or pi's last output. */
  details?: string;
  /** Where in the manager to take that step. */
  place?: Place;
  /** The input field at fault. */
  field?: string;
  /** Where code waits for the user's review. */
  review?: TrustScope;
}

export class PierError extends Error {
  readonly problem: Problem;

  constructor(problem: Problem) {
    super(describeProblem(problem));
    this.problem = problem;
  }
}

export function describeProblem(problem: Problem): string {
  return `${problem.message} ${problem.hint}${problem.details ? `\n${problem.details}` : ''}`;
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

export function problemOf(error: unknown): Problem {
  if (error instanceof PierError) return error.problem;
  const fault = diskFaultIn(messageOf(error));
  if (fault) return diskProblem(fault, (error as { path?: string }).path);
  return { code: 'internal', message: messageOf(error), hint: 'Try again. If it keeps happening, restart Pier.' };
}

/** A failed write names no path, so whoever knows the place adds it. Any other error stays as it is. */
export function withDiskAt(path: string, error: unknown): unknown {
  const fault = diskFaultIn(messageOf(error));
  return fault ? new PierError(diskProblem(fault, path)) : error;
}
