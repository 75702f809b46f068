import { type Command, InvalidArgumentError, Option } from 'commander';
import { PierError } from '../../shared/problem.ts';
import { receiptLine } from '../../shared/receipts.ts';
import { RUN_LABELS, type Run, type ScheduleView } from '../../shared/schedule-view.ts';
import { connect } from './connect.ts';
import { folderArgument } from './folder-argument.ts';
import { readPrompt } from './input.ts';
import { jsonOption, timeoutOption } from './options.ts';
import { note, noteProblem, print, printJson, printTable } from './output.ts';

interface Options {
  json?: boolean;
}

interface AddOptions extends Options {
  every?: number;
  cron?: string;
  timeZone?: string;
  name?: string;
  cwd?: string;
  timeout?: number;
  approvalTimeout?: number;
  runCost?: number;
  runTokens?: number;
  dailyCost?: number;
  dailyTokens?: number;
  paused?: boolean;
}

/** Those whose flag is not the field's name with dashes. */
const FLAGS: Record<string, string> = {
  every_seconds: 'every',
  timeout_seconds: 'timeout',
  approval_seconds: 'approval-timeout',
};

function number(text: string): number {
  if (text.trim() && Number(text) >= 0) return Number(text);
  throw new InvalidArgumentError('Give a number.');
}

function inFlags(error: unknown): never {
  const field = error instanceof PierError && error.problem.field;
  if (!field || ['prompt', 'profile'].includes(field)) throw error;
  const flag = `--${FLAGS[field] ?? field.replaceAll('_', '-')}`;
  throw new PierError({ ...error.problem, message: error.problem.message.replace(`“${field}”`, flag) });
}

function printStanding(verb: string, schedule: ScheduleView, { json }: Options): void {
  const { name, profile, when, nextAt } = schedule;
  const next = nextAt ? ` Next run: ${new Date(nextAt).toLocaleString()}.` : '';
  if (json) printJson(schedule);
  else print(`${verb} the schedule “${name}” of “${profile}”. ${when}.${next}\n`);
}

async function add(profile: string, words: string[], options: AddOptions, command: Command): Promise<void> {
  const { every, cron, name, cwd } = options;
  if (every === undefined && cron === undefined) command.error('error: give --every <seconds>, or --cron <expression>');
  const [prompt, client] = await Promise.all([readPrompt(words), connect()]);
  const draft = {
    ...{ profile, name, prompt, cron, every_seconds: every, time_zone: options.timeZone, isPaused: options.paused },
    ...{ timeout_seconds: options.timeout, approval_seconds: options.approvalTimeout },
    ...{ run_cost: options.runCost, run_tokens: options.runTokens },
    ...{ daily_cost: options.dailyCost, daily_tokens: options.dailyTokens },
    cwd: cwd && folderArgument(cwd),
  };
  const schedule = await client.call('schedules.add', draft).catch(inFlags);
  printStanding('Added', schedule, options);
  if (!options.json) note(`It runs while Pier does. Its limits are in ${schedule.path}`);
}

const pausing =
  (isPaused: boolean) =>
  async (profile: string, name: string | undefined, options: Options): Promise<void> => {
    const schedule = await (await connect()).call('schedules.pause', { profile, name, isPaused });
    printStanding(isPaused ? 'Paused' : 'Resumed', schedule, options);
  };

async function remove(profile: string, name: string | undefined, { json }: Options): Promise<void> {
  const { id } = await (await connect()).call('schedules.remove', { profile, name });
  if (json) printJson({ id });
  else print(`Removed the schedule ${id}. Its conversations stay.\n`);
}

async function listRuns(profile: string, name: string | undefined, { json }: Options): Promise<void> {
  const runs = await (await connect()).call('schedules.runs', { profile, name });
  const row = ({ startedAt, status, tokens, cost, conversation = '', problem, text = '' }: Run): string[] => [
    ...[new Date(startedAt).toLocaleString(), RUN_LABELS[status], String(tokens), cost ? `$${cost.toFixed(4)}` : ''],
    ...[conversation, problem?.message ?? text],
  ];
  if (json) printJson(runs);
  else if (runs.length === 0) note('It has not run yet.');
  else printTable([['STARTED', 'STATE', 'TOKENS', 'COST', 'CONVERSATION', 'RESULT'], ...runs.map(row)]);
}

async function wake(profile: string, name: string | undefined, options: Options & { wait?: boolean }): Promise<void> {
  const { json, wait } = options;
  const woken = await (await connect()).call('schedules.wake', { profile, name, wait });
  if (json) printJson(woken);
  for (const { id, run } of woken) {
    const lines = run
      ? [`${id}: ${RUN_LABELS[run.status]}`, run.text || [], (run.receipts ?? []).map((one) => `✓ ${receiptLine(one)}`)]
      : [wait ? `${id}: The wake was withdrawn.` : `Woke ${id}.`];
    if (!json) print(`${lines.flat().join('\n')}\n`);
    if (run?.problem) noteProblem(run.problem);
    if ((wait || run) && run?.status !== 'completed') process.exitCode = 1;
  }
}

function onSchedule(parent: Command, name: string, description: string): Command {
  return parent
    .command(name)
    .description(description)
    .argument('<profile>')
    .argument('[schedule]', 'its name, if the profile has several')
    .addOption(jsonOption());
}

export function addScheduleCommands(program: Command): void {
  const schedule = program.command('schedule').description('wake a profile at set times');
  schedule
    .command('add')
    .description('add a schedule')
    .argument('<profile>')
    .argument('<prompt...>', 'with values such as {{date}}; a first or last word - stands for standard input')
    .addOption(new Option('--every <seconds>', 'run at this interval').argParser(number).conflicts('cron'))
    .option('--cron <expression>', 'run at these times, such as "0 9 * * 1-5"')
    .option('--time-zone <zone>', 'such as Europe/Berlin; default: this machine’s')
    .option('--name <name>', 'default: heartbeat')
    .option('--cwd <dir>', 'default: the profile’s folder')
    .addOption(timeoutOption('run'))
    .option('--approval-timeout <seconds>', 'refuse an approval that nobody answers after this long', number)
    .option('--run-cost <dollars>', 'the most that one run may cost; 0 for no limit', number)
    .option('--run-tokens <count>', 'the most tokens that one run may use', number)
    .option('--daily-cost <dollars>', 'the most that a day’s runs may cost', number)
    .option('--daily-tokens <count>', 'the most tokens that a day’s runs may use', number)
    .option('--paused', 'run only when woken, until it is resumed')
    .addOption(jsonOption())
    .action(add);
  onSchedule(schedule, 'pause', 'stop a schedule from running by itself').action(pausing(true));
  onSchedule(schedule, 'resume', 'let a schedule run by itself').action(pausing(false));
  onSchedule(schedule, 'remove', 'remove a schedule, and keep its conversations').action(remove);
  onSchedule(schedule, 'runs', 'list a schedule’s latest runs').action(listRuns);
  onSchedule(program, 'wake', 'run a profile’s schedule now')
    .option('--wait', 'wait for the run, and fail unless it completes')
    .action(wake);
}
