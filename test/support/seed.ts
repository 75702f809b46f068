import * as fc from 'fast-check';

export const SEED = Number(process.env.PIER_TEST_SEED ?? 20270102);

fc.configureGlobal({ seed: SEED, numRuns: 200 });
