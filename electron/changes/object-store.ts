import { join } from 'node:path';
import { writeText } from '../home/files.ts';
import { makePrivateFolder } from '../home/home.ts';
import type { Git } from './git.ts';

const MAX_PATCH_BYTES = 2 * 1024 * 1024;

/** Outranks every .gitattributes, so that what is stored is the file byte for byte. */
const NO_CONVERSION = '* -text -filter -ident -working-tree-encoding !eol !diff\n';

/** A git directory of Pier's own. Neither a repository's settings nor the user's apply in it. */
export class ObjectStore {
  readonly path: string;
  readonly git: Git;

  constructor(git: Git, path: string, workTree?: string) {
    this.path = path;
    const settings = { GIT_CONFIG_GLOBAL: '/dev/null', GIT_CONFIG_NOSYSTEM: '1' };
    const variables = { ...settings, GIT_DIR: path, ...(workTree && { GIT_WORK_TREE: workTree }) };
    this.git = git.at({ cwd: workTree ?? path, variables });
  }

  static async create(git: Git, path: string, objectFormat: string): Promise<void> {
    makePrivateFolder(path);
    const init = ['init', '--quiet', '--bare', '--template=', `--object-format=${objectFormat}`];
    await new ObjectStore(git, path).git.bytes(init);
    await writeText(join(path, 'info', 'attributes'), NO_CONVERSION);
  }

  /** The copies stand alone, whatever becomes of this store or of the repository from which it borrows. */
  async copyTo(other: ObjectStore, ids: string[]): Promise<void> {
    const pack = join(other.path, 'objects', 'pack', 'pack');
    if (ids.length > 0) await this.git.bytes(['pack-objects', '--quiet', pack], { input: `${ids.join('\n')}\n` });
  }

  /** What is missing is left out. */
  async read(ids: string[]): Promise<Map<string, Buffer>> {
    const output = await this.git.bytes(['cat-file', '--batch'], { input: ids.map((id) => `${id}\n`).join('') });
    const contents = new Map<string, Buffer>();
    for (let at = 0; at < output.length;) {
      const start = output.indexOf('\n', at) + 1;
      const [id = '', , size] = output.toString('latin1', at, start - 1).split(' ');
      if (size) contents.set(id, output.subarray(start, start + Number(size)));
      at = size ? start + Number(size) + 1 : start;
    }
    return contents;
  }

  /** The hunks between two contents. One that is missing counts as empty. */
  async patch(before: string | undefined, after: string | undefined, flags: string[] = []): Promise<string> {
    const empty = before && after ? '' : await this.git.text(['hash-object', '-w', '--stdin']);
    const output = await this.git.bytes(['diff', ...flags, before ?? empty, after ?? empty], {
      cutAt: MAX_PATCH_BYTES,
    });
    const start = output.indexOf('\n@@');
    const hunks = start === -1 ? '' : output.toString('utf8', start + 1);
    return output.length < MAX_PATCH_BYTES ? hunks : `${hunks}\n\\ The diff is cut off here, at 2 MB.\n`;
  }
}
