import type { Problem } from '../../shared/problem.ts';

// The broker can only answer pi, which passes on an error's text in a different wrapping for each API, and keeps it
// in the session file. These two functions carry a problem through, in words that also read well in pi's terminal UI.

export function relayProblem({ code, message, hint }: Problem): { error: { type: string; message: string } } {
  const plain = (text: string): string => text.replace(/["\\«»→\n]/g, ' ');
  return { error: { type: 'pier', message: `Pier (${code}) «${plain(message)} → ${plain(hint)}»` } };
}

export function findRelayedProblem(errorMessage: string): Problem | undefined {
  const [, code, message, hint] = /Pier \((\w+)\) «([^→]*) → ([^»]*)»/.exec(errorMessage) ?? [];
  return code && message && hint ? { code: code as Problem['code'], message, hint } : undefined;
}
