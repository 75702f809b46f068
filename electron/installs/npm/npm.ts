import { dirname, join } from 'node:path';
import type { Readable } from 'node:stream';
import { execa } from 'execa';
import type { InstallProgress } from '../../../shared/install.ts';
import { PierError } from '../../../shared/problem.ts';
import type { UserEnvironment } from '../../launch/user-environment.ts';
import { LineSplitter } from '../../platform/lines.ts';
import { onlyStdio } from '../../processes/stdio.ts';
import type { Workshop } from '../workshop.ts';
import { OUTPUT, type Report, type Request, type Results, type Task } from './protocol.ts';

export interface WorkOptions {
  signal?: AbortSignal;
  onProgress?(progress: InstallProgress): void;
}

export function cancelled(): PierError {
  return new PierError({ code: 'conflict', message: 'The install was cancelled.', hint: 'Nothing of it was kept.' });
}

/** Nothing if the installer ended without one. */
async function readResult(stdout: Readable, onProgress: WorkOptions['onProgress']): Promise<Results[Task] | undefined> {
  const lines = new LineSplitter(Number.POSITIVE_INFINITY, () => {});
  for await (const chunk of stdout.iterator({ destroyOnReturn: false })) {
    for (const line of lines.split(chunk)) {
      const report: Report = JSON.parse(line);
      if ('problem' in report) throw new PierError(report.problem);
      if ('result' in report) return report.result;
      onProgress?.(report.progress);
    }
  }
  return undefined;
}

/** The user's npm registry, reached through the installer program. */
export class Npm {
  readonly #program: string;
  readonly #workshop: Workshop;
  readonly #environment: UserEnvironment;

  constructor(program: string, workshop: Workshop, environment: UserEnvironment) {
    this.#program = program;
    this.#workshop = workshop;
    this.#environment = environment;
  }

  /** `use` gets the task's result and the folder that it filled. Whatever it does not move away is then deleted. */
  async run<T extends Task, Value>(
    task: T,
    spec: string,
    { signal, onProgress }: WorkOptions,
    use: (result: Results[T], output: string) => Value | Promise<Value>,
  ): Promise<Value> {
    onProgress?.({ step: 'resolving' });
    const variables = await this.#environment.read();
    return this.#workshop.inScratch(async (scratch) => {
      const installer = execa(process.execPath, [this.#program], {
        env: this.#workshop.environment(variables),
        cwd: dirname(scratch),
        extendEnv: false,
        stdio: onlyStdio('pipe', 'pipe', 'ignore'),
        buffer: false,
        reject: false,
        cancelSignal: signal,
        killSignal: 'SIGKILL',
      });
      installer.stdin.write(`${JSON.stringify({ task, spec, scratch, variables } satisfies Request)}\n`);
      try {
        const result = await readResult(installer.stdout, onProgress);
        if (signal?.aborted) throw cancelled();
        // The installer lives on meanwhile, to clean up if Pier is killed.
        if (result !== undefined) return await use(result as Results[T], join(scratch, OUTPUT));
        const { signal: killedBy, exitCode } = await installer;
        throw new PierError({
          code: 'crashed',
          message: `The installer stopped unexpectedly (${killedBy ?? `exit code ${exitCode}`}).`,
          hint: 'Try again.',
        });
      } finally {
        installer.kill();
        installer.stdout.resume();
        await installer;
      }
    });
  }
}
