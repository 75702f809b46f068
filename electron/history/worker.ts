import { parentPort, workerData } from 'node:worker_threads';
import { type Problem, problemOf } from '../../shared/problem.ts';
import { describeTree, moveLeaf } from './branches.ts';
import { copySession } from './copy.ts';
import type { ExportOrder } from './export/export.ts';
import { Indexer, type ListChange } from './search/indexer.ts';

export type Jobs = typeof jobs;

export interface Order {
  id: number;
  job: keyof Jobs;
  args: unknown[];
}

export type Report = { id: number; result?: unknown; problem?: Problem } | ListChange;

const report = (message: Report): void => parentPort?.postMessage(message);
const indexer = new Indexer(workerData, report);

/** All that reads a session file whole, and so could block the main process. */
const jobs = {
  scan: indexer.scan.bind(indexer),
  catchUp: indexer.catchUp.bind(indexer),
  lookAt: indexer.lookAt.bind(indexer),
  search: indexer.search.bind(indexer),
  describeTree,
  moveLeaf,
  copySession,
  // The first listing does not wait for a Markdown parser.
  exportSession: async (order: ExportOrder) => (await import('./export/export.ts')).exportSession(order),
};

parentPort?.on('message', async ({ id, job, args }: Order) => {
  try {
    report({ id, result: await Reflect.apply(jobs[job], undefined, args) });
  } catch (error) {
    report({ id, problem: problemOf(error) });
  }
});
