import { existsSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { expect } from 'vitest';
import { erebineFiles, zipOf } from '../../support/bundles.ts';
import { bash } from '../../support/gateway.ts';
import { until } from '../../support/machine.ts';
import { startTurn } from '../../support/turn.ts';
import type { Rig } from './rig.ts';
import type { Round } from './round.ts';

export interface Work {
  steps: string[];
  /** Goes through every step once, from whatever state a kill has left. `n` is never the same twice. */
  run(rig: Rig, round: Round, n: number): Promise<void>;
}

/** How long the user takes over an approval, and the command over its work. */
const PAUSE_MS = 150;
const COMMAND = `trap '' TERM; date +%N > changed.txt; touch ../started; until [ -e ../go ]; do sleep 0.05; done`;

const turn: Work = {
  steps: ['start', 'stream', 'approval', 'command', 'end'],
  async run(rig, round, n) {
    const [started, go] = ['started', 'go'].map((name) => join(rig.machine.root, 'work', name));
    for (const path of [started, go]) rmSync(path, { force: true });
    rig.gateway.script = ({ results }) =>
      results.length > 0 ? { text: 'Done.' } : { text: 'word '.repeat(20), wordDelayMs: 10, calls: [bash(COMMAND)] };
    const prompt = `prompt ${n}.`;
    const running = await startTurn(rig.cli, { profile: 'main', conversation: rig.subject, prompt });
    let isOver = false;
    const ended = running.result.catch(() => {}).finally(() => (isOver = true));
    const reach = (what: string, check: () => unknown) => until(what, () => isOver || check());
    const stages = {
      start: () => reach('the first word', () => running.events.some(({ type }) => type === 'text')),
      stream: () => reach('the approval', () => running.approvals.length > 0),
      async approval() {
        await rig.call('quick.open', { conversation: running.conversation }).catch(() => {});
        await setTimeout(PAUSE_MS);
        if (!isOver) await running.answer(running.approvals[0], true).catch(() => {});
      },
      async command() {
        await reach('the command', () => existsSync(started));
        await setTimeout(PAUSE_MS);
      },
      async end() {
        writeFileSync(go, '');
        await ended;
      },
    };
    const remaining = Object.entries(stages);
    try {
      while (remaining.length > 0) await round.step(remaining[0][0], {}, remaining.shift()[1]);
    } finally {
      // A turn outlives a window, and a pi that had not yet been given its prompt. After any other kill the command is
      // left waiting, so that only Pier can end it.
      const wasStarting = remaining[0]?.[0] === 'stream';
      if (rig.victim === 'renderer' || (rig.victim === 'pi' && wasStarting)) {
        await round.answered;
        for (const [, stage] of remaining) await stage();
      }
      const result = await ended;
      if (!round.hasKilled || rig.victim === 'renderer') expect(result).toMatchObject({ status: 'completed' });
      if (result?.status === 'completed') rig.answeredPrompts.push(prompt);
    }
  },
};

export const NOTES = 12;

const bundleOf = (gatewayUrl: string, n: number) =>
  zipOf({
    ...erebineFiles({ gatewayUrl, mcpUrl: `${gatewayUrl}/mcp`, key: `ere_key_0123456789_v${n}`, models: [`v${n}`] }),
    'APPEND_SYSTEM.md': `v${n}`,
    'skills/notes/SKILL.md': '---\nname: notes\ndescription: Notes\n---\n',
    ...Object.fromEntries(Array.from({ length: NOTES }, (_, index) => [`skills/notes/${index}.md`, `v${n}`])),
  });

const importing: Work = {
  steps: ['import', 'update', 'undo update', 'remove bundle'],
  async run(rig, round, n) {
    const apply = async (step: string, version: number) => {
      const base64 = (await bundleOf(rig.gateway.url, version)).toString('base64');
      const { id: review, revision } = await rig.call('bundles.open', { source: { base64 }, profile: 'imported' });
      return round.step(step, rig.factsOfImport(`v${version}`), () =>
        rig.call('bundles.apply', { review, revision, profile: 'imported' }),
      );
    };
    const { bundle } = await apply('import', 2 * n);
    const { token } = await apply('update', 2 * n + 1);
    await round.step('undo update', rig.factsOfImport(`v${2 * n}`), () => rig.call('trash.restore', { token }));
    await round.step('remove bundle', rig.factsOfImport(undefined), () => rig.call('bundles.remove', { bundle }));
  },
};

export const VERSION = '1.0.3';

const install: Work = {
  steps: ['install'],
  async run(rig, round) {
    const held = (await rig.call('topics.read', { topic: 'installs' })).find(({ version }) => version === VERSION);
    if (held) await round.step('uninstall', { install: undefined }, () => rig.call('installs.remove', { id: held.id }));
    await round.step('install', { install: true }, () => rig.call('installs.install', { version: VERSION }));
  },
};

const save: Work = {
  steps: [
    ...['key', 'profile', 'settings', 'draft'],
    ...['gateway', 'profile', 'schedule'].flatMap((kind) =>
      ['add', 'remove', 'restore'].map((act) => `${act} ${kind}`),
    ),
    ...['edit schedule', 'rename profile'],
  ],
  async run(rig, round, n) {
    const call = (step: string, facts: object, method: string, input: object) =>
      round.step(step, { ...facts }, () => rig.call(method, input));
    /** Removes it, undoes that, and removes it for good. */
    const takeAway = async (kind: string, facts: object, method: string, input: object) => {
      const gone = Object.fromEntries(Object.keys(facts).map((fact) => [fact, undefined]));
      const removal = await call(`remove ${kind}`, gone, method, input);
      await call(`restore ${kind}`, facts, 'trash.restore', { token: removal.token ?? removal });
      await call(`remove ${kind}`, gone, method, input);
    };
    const key = `test-key-0123456789-${n}`;
    const gateway = { baseUrl: rig.gateway.url, api: 'openai-completions', key: { from: 'paste', text: key } };
    const theme = n % 2 ? 'dark' : 'light';
    const [name, renamed] = [`new-${n}`, `renamed-${n}`];

    await call('key', { 'gateway main': `m1 ${key}` }, 'gateways.save', { ...gateway, id: 'main', mode: 'merge' });
    const edit = { name: 'main', timeout_seconds: 1000 + n, instructions: `Rule ${n}` };
    await call('profile', { 'profile main': 1000 + n, instructions: edit.instructions }, 'profiles.edit', edit);
    await call('settings', { theme }, 'settings.set', { theme });
    await call('draft', { draft: `Draft ${n}` }, 'drafts.write', { box: 'typed', text: `Draft ${n}` });

    const added = { [`gateway ${name}`]: `m1 ${key}` };
    await call('add gateway', added, 'gateways.save', { ...gateway, id: name, models: ['m1'], mode: 'add' });
    await takeAway('gateway', added, 'gateways.remove', { id: name });

    const [schedule, fact] = [{ profile: 'main', name }, `schedule main/${name}`];
    await call('add schedule', { [fact]: 'First' }, 'schedules.add', {
      ...schedule,
      prompt: 'First',
      cron: '0 0 29 2 *',
    });
    await call('edit schedule', { [fact]: 'Second' }, 'schedules.edit', { ...schedule, prompt: 'Second' });
    await takeAway('schedule', { [fact]: 'Second' }, 'schedules.remove', schedule);

    await call('add profile', { [`profile ${name}`]: 0 }, 'profiles.add', { name, model: 'main/m1' });
    const moved = { [`profile ${renamed}`]: 0 };
    const renaming = { from: name, name: renamed };
    await call('rename profile', { [`profile ${name}`]: undefined, ...moved }, 'profiles.rename', renaming);
    await takeAway('profile', moved, 'profiles.delete', { name: renamed });
  },
};

export const WORKS = { turn, import: importing, install, save };
