import { join } from 'node:path';
import { PierError } from '../../shared/problem.ts';
import { ERRAND_VARIABLE, type SurveyRequest, type SurveyResult } from '../companion/protocol.ts';
import { readText } from '../home/files.ts';
import { type Home, makePrivateFolder } from '../home/home.ts';
import { commandOf } from '../installs/command.ts';
import type { Installs } from '../installs/installs.ts';
import { revisionOf } from '../platform/paths.ts';
import type { Resources } from '../platform/resources.ts';
import { MARK_VARIABLE } from '../processes/marks.ts';
import { ErrandChannel } from '../rpc/errand-channel.ts';
import { PiProcess } from '../rpc/pi-process.ts';
import { resourceFiles } from './context-revision.ts';
import { agentEnvironment } from './environment.ts';
import type { UserEnvironment } from './user-environment.ts';

const SEARCHED = ['extensions', 'skills', 'prompts', 'themes'];

interface Parts {
  home: Home;
  resources: Resources;
  installs: Installs;
  environment: UserEnvironment;
  mark: string;
}

/**
 * Which extensions, skills and prompts a folder's settings and packages come to. pi's own resolver works that out, in
 * a pi that loads none of them and installs nothing.
 */
export class Survey {
  readonly #parts: Parts;
  readonly #known = new Map<string, { revision: string; watched: string[]; found: Promise<SurveyResult> }>();

  constructor(parts: Parts) {
    this.#parts = parts;
  }

  project(cwd: string): Promise<SurveyResult> {
    return this.#of(join(cwd, '.pi'), { scope: 'project', cwd, agentDir: this.#scratch });
  }

  agentDir(agentDir: string): Promise<SurveyResult> {
    return this.#of(agentDir, { scope: 'user', cwd: this.#scratch, agentDir });
  }

  get #scratch(): string {
    return join(this.#parts.home.errands, 'survey');
  }

  #of(folder: string, request: Omit<SurveyRequest, 'settings'>): Promise<SurveyResult> {
    const settings = readText(join(folder, 'settings.json'));
    const revisionWith = (watched: string[]): string => {
      const searched = SEARCHED.flatMap((name) => resourceFiles(join(folder, name)));
      const files = [...searched, join(folder, 'npm', 'package-lock.json'), join(folder, 'git'), ...watched];
      return [settings, ...files.map(revisionOf)].join();
    };
    const known = this.#known.get(folder);
    if (known && known.revision === revisionWith(known.watched)) return known.found;

    const entry = { revision: revisionWith([]), watched: [] as string[], found: this.#run({ ...request, settings }) };
    this.#known.set(folder, entry);
    entry.found.then(
      ({ folders }) => {
        // Packages and listed paths lie elsewhere, which only the answer tells.
        if (entry.revision === revisionWith([]))
          Object.assign(entry, { watched: folders, revision: revisionWith(folders) });
      },
      () => this.#known.delete(folder),
    );
    return entry.found;
  }

  async #run(request: SurveyRequest): Promise<SurveyResult> {
    const { resources, installs, environment, mark } = this.#parts;
    const [file, ...args] = commandOf(installs.builtIn);
    const { NODE_OPTIONS: _theUsers, ...variables } = agentEnvironment(await environment.read());
    makePrivateFolder(this.#scratch);
    const channel = new ErrandChannel();
    const pi = new PiProcess(
      {
        file,
        args: [...args, '--mode', 'rpc', '--no-session', '--no-approve', '--no-extensions', '-e', resources.companion],
        cwd: this.#scratch,
        env: {
          ...variables,
          ELECTRON_RUN_AS_NODE: '1',
          PI_CODING_AGENT_DIR: this.#scratch,
          PI_OFFLINE: '1',
          [ERRAND_VARIABLE]: '1',
          [MARK_VARIABLE]: mark,
        },
      },
      (record) => channel.receive(record),
    );
    try {
      return await channel.run('survey', request, (message) => pi.call({ type: 'prompt', message }));
    } catch (error) {
      const folder = request.scope === 'user' ? request.agentDir : join(request.cwd, '.pi');
      const { details, message } = (error as PierError).problem;
      throw new PierError({
        code: 'invalid',
        message: `pi could not read ${folder}.`,
        hint: 'Check its settings.json.',
        details: details ?? message,
      });
    } finally {
      void pi.stop();
    }
  }
}
