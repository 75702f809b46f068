import { createHash } from 'node:crypto';
import { mkdir, mkdtemp, stat, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import type { ProjectPlan } from '../../shared/exports.ts';
import { messageOf, PierError } from '../../shared/problem.ts';
import { forEachInSlices } from '../platform/breathe.ts';
import { realFolder } from '../platform/paths.ts';
import { replaceFile } from '../platform/replace-file.ts';
import { type Change, changesIn, type Original, readInProject } from './project-changes.ts';

const BACKUPS = '.pi/pier-backups';

/** Puts a bundle's own files into a project's `.pi/`, for a pi that is started there without Pier. */
export class ProjectInstall {
  readonly plan: ProjectPlan;
  readonly #project: string;
  readonly #changes: Change[];

  private constructor(project: string, changes: Change[], plan: ProjectPlan) {
    this.#project = project;
    this.#changes = changes;
    this.plan = plan;
  }

  static async prepare(folder: string, bundle: string, original: Original): Promise<ProjectInstall> {
    const project = realFolder(folder);
    const changes = await changesIn(project, bundle, original);
    const needsBackup = changes.some((change) => change.needsBackup);
    if (needsBackup) readInProject(project, `${BACKUPS}/.gitignore`);
    const digest = createHash('sha256').update(project);
    await forEachInSlices(changes, ({ path, before, after }) =>
      digest
        .update(`${path} ${before?.length} ${after?.length}`)
        .update(before ?? '')
        .update(after ?? ''),
    );
    return new ProjectInstall(project, changes, {
      steps: changes.map(({ path, action, text }) => ({ path, action, text })),
      backups: needsBackup ? BACKUPS : undefined,
      variables: original.variables,
      digest: digest.digest('hex'),
    });
  }

  /** `digest` is that of the plan which the user saw. */
  async apply(digest: string): Promise<void> {
    if (digest !== this.plan.digest) {
      const message = 'The project has changed since this was shown, so nothing was written.';
      throw new PierError({ code: 'conflict', message, hint: 'Look it over again.' });
    }
    try {
      if (this.plan.backups) await this.#backUp();
      for (const { path, before, after, isExecutable } of this.#changes) {
        if (!after) continue;
        const target = join(this.#project, path);
        await mkdir(dirname(target), { recursive: true });
        if (before) await replaceFile(target, after, (await stat(target)).mode);
        else await writeFile(target, after, { flag: 'wx', mode: isExecutable ? 0o777 : 0o666 });
      }
    } catch (error) {
      const message = `The bundle was not fully installed: ${messageOf(error)}.`;
      throw new PierError({ code: 'invalid', message, hint: 'Check that the project is writable, and install again.' });
    }
  }

  /** What is replaced may hold a key, so the copies are private and out of git's sight. */
  async #backUp(): Promise<void> {
    const backups = join(this.#project, BACKUPS);
    await mkdir(backups, { recursive: true });
    const folder = await mkdtemp(join(backups, `${new Date().toISOString().slice(0, 10)}-`));
    await writeFile(join(folder, '.gitignore'), '*\n');
    for (const { path, before, needsBackup } of this.#changes) {
      if (!before || !needsBackup) continue;
      await mkdir(dirname(join(folder, path)), { recursive: true });
      await writeFile(join(folder, path), before, { mode: 0o600 });
    }
  }
}
