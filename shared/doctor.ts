import { z } from 'zod';
import { nameSchema } from './name.ts';
import type { Problem } from './problem.ts';

/** A change to a gateway's file that should cure a fault. */
export const fixSchema = z.object({
  label: z.string(),
  gateway: nameSchema,
  changes: z.array(z.tuple([z.array(z.union([z.string(), z.number()])), z.unknown()])),
});

export type Fix = z.output<typeof fixSchema>;

export interface Finding {
  /** What was checked, such as `profile work`. */
  name: string;
  /** The part of it that this is about, such as `MCP server docs`. The name ends with it. */
  subject?: string;
  status: 'ok' | 'warning' | 'failed';
  /** In one line. For a failure, the cause. */
  detail: string;
  problem?: Problem;
  fix?: Fix;
}
