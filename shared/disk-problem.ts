import type { Problem } from './problem.ts';

export type DiskFault = 'full' | 'read-only';

const HINTS: Record<DiskFault, string> = {
  full: 'Free some space there, and try again.',
  'read-only': 'Make it writable, and try again.',
};

/** By the start of Node's message, which is all that is left of an error of pi's or npm's. */
export function diskFaultIn(message: string): DiskFault | undefined {
  if (/^(ENOSPC: no space|EDQUOT: )/.test(message)) return 'full';
  return message.startsWith('EROFS: ') ? 'read-only' : undefined;
}

export function diskProblem(fault: DiskFault, path = 'Pier’s files'): Problem {
  return { code: 'disk', message: `The disk that holds ${path} is ${fault}.`, hint: HINTS[fault] };
}
