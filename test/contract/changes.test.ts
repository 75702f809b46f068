import { execFileSync } from 'node:child_process';
import { existsSync, lstatSync, mkdirSync, readdirSync, readFileSync, readlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeEach, expect, onTestFinished, test } from 'vitest';
import { Changes } from '../../electron/changes/changes.ts';
import { findEditor } from '../../electron/changes/editor.ts';
import { applySteps } from '../../electron/changes/revert-apply.ts';
import { Home } from '../../electron/home/home.ts';
import { isLinux, Machine } from '../support/machine.ts';

// These methods are for windows only, so this drives their class on real git. test/e2e has the way from pi to the page.
const machine = new Machine();
const home = new Home(machine.env.PIER_HOME);
const NOTHING_SEEN = { uncommittedFiles: 0, commits: 0 };
machine.folder('user', { '.gitconfig': '[user]\nname = T\nemail = t@example.com\n[init]\ndefaultBranch = main\n' });
afterAll(() => machine.stop());

let logged: unknown[];
let changes: Changes;
let count = 0;

function start({ env = machine.env, exists = true } = {}) {
  const parts = { home, environment: { read: async () => env }, history: { locate: () => (exists ? {} : undefined) } };
  changes = new Changes({ ...parts, log: (error) => logged.push(error), mark: 'test/' } as never);
  return changes.swept;
}
beforeEach(() => {
  logged = [];
  return start();
});

const sh = (cwd: string, script: string) =>
  execFileSync('sh', ['-ec', script], { cwd, env: machine.env, encoding: 'utf8', stdio: 'pipe' }).trim();
const text = (root: string, path: string) => readFileSync(join(root, path), 'utf8');

function repository(script: string, flags = '') {
  const root = machine.folder(`repo ${++count}`);
  sh(root, `git init -q ${flags}; ${script}`);
  return root;
}

async function turn(cwd: string, script: string) {
  const key = ++count;
  const id = `c${key}`;
  const watch = changes.begin({ id, cwd });
  await watch.beforeChange();
  sh(cwd, script);
  await watch.end(key);
  const [list] = await changes.records.list(id);
  const summary = list?.files.map(({ path, lines, isUnkept }) =>
    [path, isUnkept ? 'unkept' : lines ? `+${lines.added} -${lines.removed}` : 'binary'].join(' '),
  );
  return { id, list, summary, revert: (isReverted = true) => changes.setReverted(id, key, isReverted) };
}

/** Every file under a folder, with its permissions and bytes. */
function contents(folder: string | Buffer, withGit = false) {
  const entries = readdirSync(folder, 'buffer').filter((name) => withGit || String(name) !== '.git');
  return Object.fromEntries(
    entries.map((name) => {
      const path = Buffer.concat([Buffer.from(folder), Buffer.from('/'), name]);
      const stats = lstatSync(path);
      const read = () => (stats.isFile() ? `${stats.mode} ${readFileSync(path, 'latin1')}` : readlinkSync(path));
      return [name.toString('latin1'), stats.isDirectory() ? contents(path, withGit) : read()];
    }),
  );
}

test.runIf(isLinux).each(['sha1', 'sha256'])(
  'reverts every kind of change exactly, and back, in %s',
  async (format) => {
    const root = repository(
      `mkdir sub tree; seq 9 > sub/a; echo x > tree/leaf; echo f > file; echo s > run; printf 'a\\0b' > blob
     printf 'one\\r\\ntwo\\r\\n' > dos; echo '* text=auto' > .gitattributes; echo '*.log' > .gitignore; ln -s file link
     echo kept > forced.log; git add -A; git add -f forced.log; git commit -qm first
     echo staged >> sub/a; git add sub/a; echo secret > private; chmod 600 private; mkdir logs; echo 1 > logs/a.log`,
      `--object-format=${format}`,
    );
    const [before, gitBefore] = [contents(root), contents(join(root, '.git'))];
    const { id, list, summary, revert } = await turn(
      join(root, 'sub'),
      `cd ..; sed -i s/5/five/ sub/a; chmod +x run; printf 'c\\0d' > blob; printf 'three\\r\\n' >> dos; ln -sf run link
     rm -r private file tree; mkdir -p file new/deep; echo i > file/inner; ln -s sub tree; echo n > new/deep/n
     echo more >> forced.log; echo r > logs/README; echo odd > ':(top) "é*
-'; echo raw > "$(printf 'x\\377')"`,
    );
    expect(summary.sort()).toEqual([
      ':(top) "é*\n- +1 -0',
      ...['blob binary', 'dos +1 -0', 'file +0 -1', 'file/inner +1 -0', 'forced.log +1 -0', 'link +1 -1'],
      ...['logs/README +1 -0', 'new/deep/n +1 -0', 'private +0 -1', 'run +0 -0', 'sub/a +1 -1', 'tree +1 -0'],
      ...['tree/leaf +0 -1', 'x\uFFFD +1 -0'],
    ]);
    const after = contents(root);
    await revert();
    expect(contents(root)).toEqual(before);
    await revert(false);
    expect(contents(root)).toEqual(after);
    expect(contents(join(root, '.git'))).toEqual(gitBefore);

    // Neither a restart nor the loss of the repository's objects harms a record. The conversation's going ends it.
    sh(root, 'rm -rf .git');
    await start();
    const { before: old, after: next } = list.files.find(({ path }) => path === 'sub/a');
    expect(await changes.patch({ conversation: id }, old.id, next.id)).toMatch(/^@@.*\n-5\n\+five\n/s);
    expect(await changes.patch({ conversation: id }, undefined, next.id)).toMatch(/^@@ -0,0 \+1,10 @@/);
    await revert();
    expect(contents(root)).toEqual(before);
    await start({ exists: false });
    expect(existsSync(join(home.changes, id))).toBe(false);
    expect(logged).toEqual([]);
  },
);

test('a revert keeps later edits, and on a conflict or beside a running turn changes nothing', async () => {
  const root = repository('seq 20 > a; seq 20 > b; mkdir d; echo x > d/x'); // No commit yet.
  const { revert } = await turn(root, 'sed -i.x s/^2$/two/ a b; rm -r a.x b.x d; echo new > c');
  const outside = machine.folder('outside');
  sh(root, `echo mine >> a; sed -i.x s/two/zwei/ b; rm b.x; echo mine >> c; ln -s '${outside}' d`);
  const edited = contents(root);
  await expect(revert()).rejects.toMatchObject({ problem: { code: 'conflict', details: 'b\nc\nd/x' } });
  expect(contents(root)).toEqual(edited);

  sh(root, 'sed -i.x s/zwei/two/ b; rm b.x c d');
  const other = changes.begin({ id: 'other', cwd: root });
  await expect(revert()).rejects.toThrow('A turn is running');
  await other.beforeChange();
  expect((await turn(root, 'touch e')).list.wasShared).toBe(true);
  await other.end(0);
  await revert();
  expect(text(root, 'a')).toBe(`${sh(root, 'seq 20')}\nmine\n`);
  await revert(false);
  expect(text(root, 'a')).toMatch(/two.*mine/s);
  expect(readdirSync(outside)).toEqual([]);
});

test('a revert leaves alone what was ignored, huge or too numerous to copy', async () => {
  const root = repository(
    "printf '.env\\nout/\\n' > .gitignore; echo key > .env; mkdir out; echo o > out/o; echo s > grows",
  );
  writeFileSync(join(root, 'shrinks'), Buffer.alloc(11 << 20));
  writeFileSync(join(root, 'stays'), Buffer.alloc(11 << 20));
  const { summary, revert } = await turn(
    root,
    'echo late > .gitignore; echo l > late; cp stays grows; echo s > shrinks; mkdir many; cd many; touch $(seq 2001)',
  );
  const unkept = ['.env', 'grows', 'many/', 'out/o', 'shrinks'];
  expect(summary.sort()).toEqual([...unkept.map((path) => `${path} unkept`), '.gitignore +1 -2'].sort());
  await revert();
  expect(text(root, '.gitignore')).toBe('.env\nout/\n');
  expect(unkept.filter((path) => !existsSync(join(root, path)))).toEqual([]);
});

test('a revert that is overtaken by an edit puts back what it had already moved', async () => {
  const root = repository('echo a > a; echo b > b');
  const content = { bytes: Buffer.from('reverted'), mode: '100644' };
  const steps = [
    { path: 'a', found: lstatSync(join(root, 'a')) },
    { path: 'new/c', content },
    { path: 'b', content },
  ];
  const before = contents(root);
  await expect(applySteps(root, root, steps)).rejects.toThrow('b was made just now');
  expect(contents(root)).toEqual(before);
});

test('leaves out nested repositories, and Pier’s own data', async () => {
  const root = repository('git init -q inner; echo a > inner/a; git init -q kept; echo k > kept/k');
  const { summary, revert } = await turn(root, 'rm -rf inner/.git; echo more >> kept/k; echo b > b');
  expect(summary).toEqual(['b +1 -0', 'inner/a unkept', 'inner/ unkept']);
  await revert();
  expect(readdirSync(root).sort()).toEqual(['.git', 'inner', 'kept']);

  sh(machine.root, "git init -q; printf '/*\\n!/pier\\n!/note\\n' > .git/info/exclude");
  onTestFinished(() => void sh(machine.root, 'rm -rf .git'));
  expect((await turn(machine.root, 'touch note pier/more')).summary).toEqual(['note +0 -0']);
  expect(changes.describeFolder(home.scratchFolder('p')).isInGit).toBe(false);
});

test('runs none of the commands that a repository configures', async () => {
  const ran = join(machine.root, 'ran');
  const root = repository(
    `echo '* filter=a=b diff=d' > .gitattributes; echo 1 > a; git add -A; git commit -qm first; mkdir -p .git/hooks
     printf '#!/bin/sh\\necho "$0" >> ${ran}; cat\\n' > .git/note; chmod +x .git/note
     for hook in post-checkout post-index-change reference-transaction; do cp .git/note .git/hooks/$hook; done
     for key in filter.a=b.clean filter.a=b.smudge diff.d.textconv diff.external core.fsmonitor; do
       git config $key "'$PWD/.git/note'"; done; git config filter.a=b.required true`,
  );
  const { summary, revert } = await turn(root, 'echo 2 > a');
  expect(summary).toEqual(['a +1 -1']);
  await revert();
  const cwd = await changes.worktrees.create(root);
  sh(cwd, 'echo 3 > a');
  expect((await changes.worktrees.changes(cwd)).total).toMatchObject({ files: 1, added: 1 });
  await changes.worktrees.remove(cwd, await changes.worktrees.work(cwd));
  expect(existsSync(ran)).toBe(false);
  sh(root, 'git hash-object a'); // The set-up does work on a plain git.
  expect(existsSync(ran)).toBe(true);
});

test('a turn that changes nothing starts no git, and one with no git goes on', async () => {
  const root = repository('true');
  await start({ env: { ...machine.env, PATH: machine.folder('empty') } });
  await changes.begin({ id: 'idle', cwd: root }).end(1);
  expect((await turn(machine.folder('plain'), 'touch a')).list).toBeUndefined();
  expect(logged).toEqual([]);
  expect((await turn(root, 'touch a')).list).toBeUndefined();
  expect(String(logged)).toContain('no git on your PATH');
});

test('a worktree shows all its work, and keeps what is not merged', async () => {
  const { worktrees } = changes;
  await expect(worktrees.create(repository('true'))).rejects.toThrow('has no commit');
  const root = repository(
    `mkdir sub; seq 3 > sub/a; echo '* text eol=crlf' > .gitattributes; echo same > same; git add -A; git commit -qm first
     echo dirty >> sub/a`,
  );
  const cwd = await worktrees.create(join(root, 'sub'));
  await worktrees.claim(cwd);
  const { branch, path } = await worktrees.find(cwd);
  expect([cwd, text(cwd, 'a')]).toEqual([join(path, 'sub'), '1\r\n2\r\n3\r\n']);
  sh(
    cwd,
    "printf '4\\r\\n' >> a; git commit -qam second; git checkout -q --detach; git commit -qm third --allow-empty",
  );
  sh(cwd, 'echo new > b; touch -t 200001010000 ../same');
  const { files } = await worktrees.changes(cwd);
  expect(files.map(({ path, lines }) => `${path} +${lines.added}`)).toEqual(['sub/a +1', 'sub/b +1']);
  const work = await worktrees.work(cwd);
  expect(work).toEqual({ uncommittedFiles: 1, commits: 2 });

  const unused = await worktrees.create(root);
  await start({ exists: false });
  expect([existsSync(unused), existsSync(cwd)]).toEqual([false, true]);
  await expect(worktrees.remove(cwd, NOTHING_SEEN)).rejects.toThrow('not merged');
  await worktrees.remove(cwd, work);
  expect(await worktrees.find(cwd)).toMatchObject({ isRemoved: true });
  expect(sh(root, "git branch --format='%(refname:short) %(subject)'")).toBe(`main first\n${branch}-detached third`);
  expect(sh(root, 'git status --porcelain; git worktree list | wc -l')).toMatch(/^M sub\/a\s+1$/);
});

test('prefers the user’s editor, unless it needs a terminal', () => {
  const PATH = join(machine.root, 'editors');
  mkdirSync(PATH);
  for (const name of ['vim', 'emacs', 'kate', 'subl', 'zed']) writeFileSync(join(PATH, name), '', { mode: 0o755 });
  expect(findEditor({ PATH, VISUAL: 'vim', EDITOR: 'subl -n --wait' }, false)).toEqual([join(PATH, 'subl'), '-n']);
  expect(findEditor({ PATH, VISUAL: 'emacs -nw' }, false)).toEqual([join(PATH, 'zed')]);
  expect(findEditor({ PATH, VISUAL: 'kate' }, true)).toEqual([join(PATH, 'zed')]);
  expect(findEditor({ PATH: machine.home, EDITOR: 'code' }, false)).toBeUndefined();
});
