import { messageOf, PierError, type Problem } from '../../shared/problem.ts';
import { capitalized } from '../../shared/text.ts';
import type { Owner } from '../secrets/secrets.ts';

/** The code of the JSON-RPC error that Pier puts in place of an answer that broke off. */
export const BROKEN_OFF = -1_000_001;

/** An HTTP error from a server. */
export class ServerRefusal extends PierError {
  /** Whether the server no longer knows the session, and so has not acted on the request. */
  readonly isSessionLost: boolean;

  constructor(problem: Problem, isSessionLost: boolean) {
    super(problem);
    this.isSessionLost = isSessionLost;
  }
}

export interface Answered {
  status: number;
  /** Without secrets. */
  body: string;
  challenge: string;
  hadSession: boolean;
}

function explain({
  status,
  body,
  challenge,
  hadSession,
}: Answered): [code: Problem['code'], fault: string, hint: string] {
  if (status === 401)
    return [
      'key',
      'did not accept its key (401)',
      'The key is missing, mistyped or revoked. Edit the server in its profile and enter a new one, or import a fresh download of its bundle.',
    ];
  if (status === 403 && /scope_insufficient|insufficient_scope/.test(body + challenge)) {
    const scope = /\bscope="([^"]{1,100})"/.exec(challenge)?.[1];
    return [
      'key',
      `accepts its key, but that lacks ${scope ? `the scope “${scope}”` : 'a scope that it needs'} (403)`,
      'Create a key with that scope. Then edit the server in its profile and enter it.',
    ];
  }
  if (status === 403) return ['forbidden', 'refused access (403)', 'Check its headers, and what the key may reach.'];
  if (status === 404 && hadSession)
    return [
      'unreachable',
      'keeps forgetting its session (404)',
      'Its key may have been revoked. Enter a new one, or reconnect later.',
    ];
  if (status === 404 || status === 405)
    return [
      'unreachable',
      `does not speak Streamable HTTP at that URL (${status})`,
      'Check the URL. It often ends in /mcp.',
    ];
  return ['unreachable', `answered with an error (${status})`, 'Try again later.'];
}

export function refusalOf(owner: Owner, answered: Answered): ServerRefusal {
  const { status, body, hadSession } = answered;
  const [code, fault, hint] = explain(answered);
  const details = /^\s*</.test(body) ? undefined : body.trim().slice(0, 500) || undefined;
  // The protocol says 404. Its own reference server says 400.
  const isSessionLost = hadSession && (status === 404 || (status === 400 && /session/i.test(body)));
  return new ServerRefusal(
    { code, message: `${capitalized(owner.label)} ${fault}.`, hint, details, place: owner.place },
    isSessionLost,
  );
}

/** Puts what the MCP client throws into the user's terms. The details are whole, and may hold secrets. */
export function describeFault(owner: Owner, error: unknown, seconds: number): Problem {
  if (error instanceof PierError) return error.problem;
  const { code } = error as { code?: unknown };
  const problem = (kind: Problem['code'], fault: string, hint: string, details?: string): Problem => ({
    ...{ code: kind, message: `${capitalized(owner.label)} ${fault}.`, hint, details, place: owner.place },
  });
  if (code === 'REQUEST_TIMEOUT')
    return problem(
      'timed_out',
      `did not answer within ${seconds} s`,
      'Try again, or raise its `timeout` in the profile.',
    );
  if (code === 'CONNECTION_CLOSED') return problem('unreachable', 'was disconnected before it answered', 'Try again.');
  const details = messageOf(error);
  if (code === BROKEN_OFF)
    return problem(
      'unreachable',
      'sent an answer that could not be read to its end',
      'It may have acted on the request.',
      details,
    );
  return typeof code === 'number'
    ? problem('invalid', 'refused the request', 'Its reason follows.', details)
    : problem('unreachable', 'sent an answer that is not MCP', 'Check its URL. It often ends in /mcp.', details);
}
