import { z } from 'zod';
import type { Problem } from '../../shared/problem.ts';
import { RUN_LABELS, type RunStatus, TRIGGERS } from '../../shared/schedule-view.ts';

const runSchema = z.object({
  id: z.string(),
  number: z.number(),
  trigger: z.enum(TRIGGERS),
  status: z.enum(Object.keys(RUN_LABELS) as RunStatus[]),
  startedAt: z.number(),
  endedAt: z.number().optional(),
  tokens: z.number(),
  cost: z.number(),
  conversation: z.string().optional(),
  text: z.string().optional(),
  receipts: z.array(z.object({ tool: z.string(), text: z.string() })).optional(),
  proposals: z.array(z.string()).optional(),
  unanswered: z.number().optional(),
  problem: z.custom<Problem>((value) => typeof (value as Problem | null)?.message === 'string').optional(),
});

export const stateSchema = z.object({
  /** Here and not in the schedule's file, so that a file which arrives from elsewhere never runs by itself. */
  isOn: z.boolean().default(false),
  pausedBecause: z.string().optional(),
  /** When it is next due, for which timing, and when that was worked out. */
  due: z.object({ at: z.number(), timing: z.string(), plannedAt: z.number() }).optional(),
  /** A wake that waits for its turn. There is room for one, which is how wakes merge. */
  wake: z.object({ trigger: z.enum(TRIGGERS), at: z.number() }).optional(),
  /** Names its conversation, so that a later schedule of the same name starts afresh. */
  subject: z.string().optional(),
  /** In a row. */
  failures: z.number().default(0),
  lastCompletedAt: z.number().optional(),
  /** Counted apart from the runs, of which a busy day has more than are kept. */
  spent: z.object({ day: z.string(), tokens: z.number(), cost: z.number() }).optional(),
  /** Newest first. */
  runs: z.array(runSchema).default([]),
});

export type State = z.output<typeof stateSchema>;
