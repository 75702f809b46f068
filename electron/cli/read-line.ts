import { revealHidden } from '../../shared/tool-text.ts';

/** What is typed in the first `skipMs` is thrown away. */
export async function readLine(
  question: string,
  options: { echo: boolean; signal?: AbortSignal; skipMs?: number },
): Promise<string> {
  const shown = revealHidden(question); // It may name something of a bundle's or a project's.
  const { createInterface } = await import('node:readline/promises'); // Most runs ask nothing.
  const terminal = createInterface({
    input: process.stdin,
    output: options.echo ? process.stderr : undefined,
    terminal: true,
  });
  terminal.on('SIGINT', () => {
    terminal.close();
    process.kill(process.pid, 'SIGINT');
  });
  try {
    return await new Promise((resolve) => {
      terminal.on('close', () => resolve(''));
      setTimeout(() => {
        terminal.write(null, { ctrl: true, name: 'u' });
        if (!options.echo) process.stderr.write(shown);
        terminal.question(shown, { signal: options.signal }).then(resolve, () => resolve(''));
      }, options.skipMs ?? 0);
    });
  } finally {
    terminal.close();
  }
}

/** What was typed before the question appeared is thrown away, so it cannot answer it. */
export async function readAnswer(question: string, signal?: AbortSignal): Promise<string> {
  return (await readLine(question, { echo: true, signal, skipMs: 300 })).trim();
}
