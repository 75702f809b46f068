import { z } from 'zod';
import type { UsageReport } from '../usage.ts';
import { method } from './method.ts';

/** The local days up to and including today. */
const period = z.object({ days: z.int().min(1).max(366, 'must be at most 366') });

export const usageMethods = {
  /** A report now, and another whenever requests have been added. */
  'usage.watch': method<void, UsageReport>()('anyone', period),
};
