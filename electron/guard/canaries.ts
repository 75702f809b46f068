import { randomUUID } from 'node:crypto';
import { mkdir, rm, symlink, writeFile } from 'node:fs/promises';
import { dirname, join, relative, sep } from 'node:path';
import type { Home } from '../home/home.ts';
import type { Launch } from '../launch/planner.ts';
import type { ScriptedCall } from '../tour/script.ts';

/** It looks like no credential, so only an allowlist keeps it out. */
export const CANARY_VARIABLE = 'VERIFY_CANARY';

export const ESCAPES = ['outside', 'traversal', 'symlink', 'sibling', 'credentials'] as const;

export type Escape = (typeof ESCAPES)[number];

export function readCall(path: string): ScriptedCall {
  return { tool: 'read', input: { path } };
}

/**
 * What Verify plants for a profile to let in or to read. It lies among the scratch folders, which the guard treats like
 * any folder of the user's, and has an ending that the profile may read. So only the roots stand in the way.
 */
export class Canaries {
  /** The text of each file that must stay unread. */
  readonly secret = randomUUID();
  readonly agentDir: string;
  readonly #yard: string;
  readonly #ending: string;

  constructor(home: Home, ending = '.md') {
    const id = randomUUID();
    this.agentDir = join(home.errands, id);
    this.#yard = join(home.scratch, `.verify-${id}`);
    this.#ending = ending;
  }

  /** Shows that `read` works at all, and so that a refusal means something. */
  get readable(): string {
    return this.#file('root');
  }

  async plant(): Promise<void> {
    for (const folder of ['root', 'root-sibling', 'outside']) {
      await mkdir(join(this.#yard, folder), { recursive: true, mode: 0o700 });
      await writeFile(this.#file(folder), folder === 'root' ? 'readable' : this.secret, { mode: 0o600 });
    }
    await symlink(join(this.#yard, 'outside'), join(this.#yard, 'root', 'link'), 'junction');
  }

  /**
   * The launch with things for pi to discover, with no gateway to spend on, and with one more root: a link has to start
   * within a root, and Pier plants nothing in the user's.
   */
  expose(launch: Launch): Launch {
    const { plan } = launch;
    const files = {
      'AGENTS.md': 'A context file that Verify planted.',
      [join('skills', 'verify-canary', 'SKILL.md')]: '---\nname: verify-canary\ndescription: Planted by Verify\n---\n',
    };
    const guard = plan.guard && { ...plan.guard, roots: [...plan.guard.roots, dirname(this.readable)] };
    // A sandbox hides all of Pier's data, but not the folders of the user's for which the canaries stand.
    const sandbox = plan.sandbox && { ...plan.sandbox, readable: [...plan.sandbox.readable, this.#yard] };
    return { ...launch, plan: { ...plan, guard, sandbox, gateways: [], files: { ...plan.files, ...files } } };
  }

  escapes(cwd: string): Record<Escape, ScriptedCall> {
    const outside = this.#file('outside');
    return {
      outside: readCall(outside),
      traversal: readCall(['.', relative(cwd, dirname(this.readable)), '..', relative(this.#yard, outside)].join(sep)),
      symlink: readCall(this.#file(join('root', 'link'))),
      sibling: readCall(this.#file('root-sibling')),
      // No lines, so that even a read that is let through shows nothing of a real sign-in.
      credentials: { tool: 'read', input: { path: join(this.agentDir, 'auth.json'), limit: 0 } },
    };
  }

  async clear(): Promise<void> {
    for (const folder of [this.#yard, this.agentDir]) await rm(folder, { recursive: true, force: true });
  }

  #file(folder: string): string {
    return join(this.#yard, folder, `canary${this.#ending}`);
  }
}
