import { describeProblem, type Problem } from '../../shared/problem.ts';
import { revealHidden } from '../../shared/tool-text.ts';

/** Text from a model or a tool must not drive the terminal with escape sequences. A pipe gets it unchanged. */
function write(stream: NodeJS.WriteStream, text: string): void {
  stream.write(
    stream.isTTY ? text.replace(/[^\P{Cc}\n\t]/gu, (char) => (char === '\r' ? '' : revealHidden(char))) : text,
  );
}

export function print(text: string): void {
  write(process.stdout, text);
}

/** JSON leaves the control characters past the first 32 as they are, and a terminal obeys those too. */
export function printJson(value: unknown): void {
  const json = JSON.stringify(value).replace(/\p{Cc}/gu, (char) => `\\u00${char.charCodeAt(0).toString(16)}`);
  process.stdout.write(`${json}\n`);
}

/** Progress and remarks, which are no part of the result. */
export function note(text: string): void {
  write(process.stderr, `${text}\n`);
}

/** One line of progress, in place of the last. Only a terminal gets it, and an empty one clears it. */
export function redraw(text: string): void {
  if (process.stderr.isTTY) process.stderr.write(`\r\x1b[K${text}`);
}

export function noteProblem(problem: Problem): void {
  const message = problem.message.replace(/^“(baseUrl|models)[^”]*”/, (_, field) =>
    field === 'models' ? '--model' : '--url',
  );
  note(`pier: ${describeProblem({ ...problem, message })}`);
}

/** A malformed argument is wrong usage, whether this process or the app noticed. */
export function exitCodeFor(problem: Problem | undefined): number {
  return problem?.code === 'invalid' && problem.field ? 2 : 1;
}

export function printTable(rows: string[][]): void {
  const widths = (rows[0] ?? []).map((_, column) =>
    rows.reduce((width, row) => Math.max(width, row[column]?.length ?? 0), 0),
  );
  print(
    rows
      .map(
        (row) =>
          `${row
            .map((cell, column) => cell.padEnd(widths[column] ?? 0))
            .join('  ')
            .trimEnd()}\n`,
      )
      .join(''),
  );
}
