// A program of its own: npm's libraries would hold up the main process, and nothing but its end can stop them.
import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import Arborist from '@npmcli/arborist';
import pacote from 'pacote';
import { diskFaultIn } from '../../../shared/disk-problem.ts';
import { LineSplitter } from '../../platform/lines.ts';
import { explainFailure } from './failures.ts';
import { type NpmOptions, readOptions } from './options.ts';
import { OUTPUT, type Report, type Request, type Results, type Task } from './protocol.ts';

function report(message: Report): void {
  process.stdout.write(`${JSON.stringify(message)}\n`);
}

async function install(add: string[], path: string, options: NpmOptions): Promise<string> {
  mkdirSync(path);
  writeFileSync(join(path, 'package.json'), '{ "private": true }\n');
  const arborist = new Arborist({ ...options, path });
  const tree = await arborist.buildIdealTree({ ...options, add });

  // An inert package is one for another platform.
  const total = [...tree.inventory.values()].filter((node) => !node.isRoot && !('inert' in node && node.inert)).length;
  let done = 0;
  const reportProgress = (): void => report({ progress: { step: 'downloading', done, total } });
  process.on('time', (edge: string, timer: string) => {
    if (edge !== 'end' || !timer.startsWith('reifyNode:')) return;
    done = Math.min(done + 1, total);
    reportProgress();
  });
  reportProgress();
  await arborist.reify(options);
  return [...tree.edgesOut.keys()][0] as string;
}

const TASKS: { [T in Task]: (spec: string, output: string, options: NpmOptions) => Promise<Results[T]> } = {
  install: (spec, output, options) => install([spec], output, { ...options, legacyPeerDeps: false }),
  installWithoutPeers: (specs, output, options) =>
    install(specs.split('\n'), output, { ...options, legacyPeerDeps: true }),
  unpack: (spec, output, options) => pacote.extract(spec, output, options).then(() => null),
  async versions(spec, _output, options): Promise<Results['versions']> {
    const shared = { ...options, packumentCache: new Map() };
    const { versions } = await pacote.packument(spec, shared);
    // Unlike the tag itself, this heeds a minimum age that the user has set for releases.
    const { version: latest } = await pacote.manifest(`${spec}@latest`, shared);
    return { latest, all: Object.keys(versions) };
  },
};

async function serve(request: Request): Promise<void> {
  const { task, spec, scratch } = request;
  // Pier kills this process when it is done with the folder, so a closed pipe means that Pier has died.
  const cleanUp = (): void => {
    rmSync(scratch, { recursive: true, force: true, maxRetries: 5, retryDelay: 10 });
    process.exit(1);
  };
  process.stdin.on('end', cleanUp);
  process.stdout.on('error', cleanUp);

  // A file that cannot be written is only a warning to npm, which would leave an install with holes in it.
  let unwritten: Error | undefined;
  process.on('log', (_level: string, from: string, code: string, message: string) => {
    if (from === 'tar' && code === 'TAR_ENTRY_ERROR' && diskFaultIn(message)) unwritten ??= new Error(message);
  });

  let options: NpmOptions = {};
  try {
    options = await readOptions(request);
    const result = await TASKS[task](spec, join(scratch, OUTPUT), options);
    if (unwritten) throw unwritten;
    report({ result });
  } catch (error) {
    report({ problem: explainFailure(unwritten ?? error, spec, options, dirname(scratch)) });
  }
}

const lines = new LineSplitter(Number.POSITIVE_INFINITY, () => {});
process.stdin.on('data', (chunk: Buffer) => {
  for (const line of lines.split(chunk)) void serve(JSON.parse(line));
});
