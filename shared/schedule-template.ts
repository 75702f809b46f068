import type { Run, ScheduleRef } from './schedule-view.ts';

export interface Occasion extends ScheduleRef {
  run: Pick<Run, 'id' | 'number' | 'trigger' | 'startedAt'>;
  /** When the last completed run began. */
  lastAt?: number;
  cwd: string;
  timeZone?: string;
}

/** Swedish writes `2027-01-31 09:00`. */
export const dayIn = (timeZone: string | undefined, at: number): string =>
  new Date(at).toLocaleDateString('sv', { timeZone });
const timeIn = (timeZone: string | undefined, at: number): string =>
  new Date(at).toLocaleTimeString('sv', { timeZone, timeStyle: 'short' });

type Value = (occasion: Occasion) => string;

const OWN = new Map<string, Value>([
  ['date', ({ timeZone, run }) => dayIn(timeZone, run.startedAt)],
  ['time', ({ timeZone, run }) => timeIn(timeZone, run.startedAt)],
  ['now', ({ run }) => new Date(run.startedAt).toISOString()],
  ['last_run', ({ lastAt }) => (lastAt === undefined ? 'never' : new Date(lastAt).toISOString())],
  ['cwd', ({ cwd }) => cwd],
  ['agent.name', ({ profile }) => profile],
  ['schedule.name', ({ name }) => name],
  ['run.id', ({ run }) => run.id],
  ['run.number', ({ run }) => String(run.number)],
  ['run.source', ({ run }) => run.trigger],
]);

/** Paperclip's other names. Pier has no company. */
const PAPERCLIP = new Map<string, Value>([
  ['agent.id', ({ profile }) => profile],
  ['agentId', ({ profile }) => profile],
  ['runId', ({ run }) => run.id],
  ['context.wakeReason', ({ run }) => run.trigger],
  ['companyId', () => ''],
  ['company.id', () => ''],
  ['agent.companyId', () => ''],
]);

const VALUES = new Map([...OWN, ...PAPERCLIP]);
const PLACEHOLDER = /(\\?)\{\{\s*([\w.-]+)\s*\}\}/g;

export const VALUE_NAMES = [...OWN.keys()].map((name) => `{{${name}}}`);

function valuesIn(template: string, isWanted: (name: string) => boolean): string[] {
  const found = [...template.matchAll(PLACEHOLDER)].filter(([, escaped, name = '']) => !escaped && isWanted(name));
  return [...new Set(found.map(([, , name]) => `{{${name}}}`))];
}

export const unknownValues = (template: string): string[] => valuesIn(template, (name) => !VALUES.has(name));

export const unknownToPaperclip = (template: string): string[] =>
  valuesIn(template, (name) => OWN.has(name) && !['agent.name', 'run.id', 'run.source'].includes(name));

/** In one pass, so that a value is never read as a template. An unknown name stays as it is written. */
export function fillTemplate(template: string, occasion: Occasion): string {
  const text = template.replace(PLACEHOLDER, (written, escaped, name) =>
    escaped ? written.slice(1) : (VALUES.get(name)?.(occasion) ?? written),
  );
  // pi takes a leading slash for a command, which only the template itself may ask for.
  return text.startsWith('/') && !template.startsWith('/') ? ` ${text}` : text;
}
