// Runs in a thread of its own: ajv takes long to load, and a schema's pattern can take for ever on a model's text.
import { parentPort, workerData } from 'node:worker_threads';
import { ResultCheck } from './result-check.ts';

const check = new ResultCheck(JSON.parse(workerData));
parentPort?.on('message', (input) => parentPort?.postMessage(check.judge(input))).postMessage(check.parameters);
