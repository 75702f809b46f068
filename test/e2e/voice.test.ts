import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Page } from '@playwright/test';
import { afterAll, beforeEach, describe, expect, onTestFinished, test } from 'vitest';
import { seriousFindings } from '../support/axe.ts';
import { editJson } from '../support/files.ts';
import { bash, calling, echo, holding } from '../support/gateway.ts';
import { isLinux, until } from '../support/machine.ts';
import { useManager } from '../support/manager.ts';
import { likeness, speakInto, startSpeechServer } from '../support/speech-server.ts';
import { see, useWindowedPier } from '../support/windowed.ts';

const SPEECH_KEY = 'speech-key-0123456789';
const GROQ_KEY = 'gsk_of_the_users_own_pi_0123456789';

describe.runIf(isLinux)('voice', async () => {
  const speech = await startSpeechServer();
  const args = ['--use-fake-device-for-media-stream'];
  const audio = {} as Record<'microphone' | 'other' | 'short' | 'long', Buffer>;
  let microphone: string;
  let marker: string;

  const pier = useWindowedPier({
    args,
    async prepare(machine) {
      const texts = {
        microphone: 'Please list, one by one, the files in this folder.',
        other: 'Yesterday an extraordinarily tall giraffe wandered away.',
        short: 'Hi',
        long: 'This goes on and on. '.repeat(60),
      };
      for (const [name, text] of Object.entries(texts))
        audio[name] = readFileSync(await speakInto(join(machine.root, `${name}.wav`), text));
      microphone = join(machine.root, 'microphone.wav');
      marker = join(machine.root, 'command-ran');
      args.push(`--use-file-for-fake-audio-capture=${microphone}`);
      machine.folder('user/.pi/agent', {
        'auth.json': JSON.stringify({ groq: { type: 'api_key', key: GROQ_KEY } }),
        'models.json': JSON.stringify({
          providers: {
            openrouter: { apiKey: `!touch ${marker}` },
            together: { baseUrl: 'http://127.0.0.1:9/v1', apiKey: 'key-of-a-proxy' },
          },
        }),
      });
      machine.env.SPEECHD_CMD = '/nowhere'; // So that no speech-dispatcher starts by itself.
    },
  });
  const manager = useManager(pier);
  afterAll(() => speech.close());
  beforeEach(() => {
    Object.assign(speech, { spoken: [], recordings: [], failure: undefined, audio: audio.short });
  });

  /** Notes what a page does with the microphone and the loudspeaker. */
  const observe = (page: Page) =>
    page.evaluate(() => {
      Object.assign(window, { tracks: [], playing: 0 });
      const open = navigator.mediaDevices.getUserMedia.bind(navigator.mediaDevices);
      navigator.mediaDevices.getUserMedia = async (wanted) => {
        const stream = await open(window.askInstead ?? wanted);
        window.tracks.push(...stream.getTracks());
        return stream;
      };
      const { start } = AudioBufferSourceNode.prototype;
      AudioBufferSourceNode.prototype.start = function () {
        if (this.context instanceof AudioContext) {
          window.playing++;
          // Chromium can say twice that a stopped sound has ended.
          this.addEventListener('ended', () => window.playing--, { once: true });
        }
        start.call(this);
      };
    });
  const plays = (page: Page, count: number) =>
    until(`${count} sounds`, async () => (await page.evaluate(() => window.playing)) === count);
  const hears = (text: string) => until(`“${text}”`, () => speech.spoken.includes(text));
  const isMicrophoneOpen = (page: Page) =>
    page.evaluate(() => window.tracks.some(({ readyState }) => readyState === 'live'));
  const ask = (wanted: object) =>
    pier.app.quick.evaluate(
      (wanted) =>
        navigator.mediaDevices.getUserMedia(wanted).then(
          (stream) => stream.getTracks()[0].stop() ?? 'granted',
          ({ name }) => name,
        ),
      wanted,
    );
  const recorded = (page: Page, seconds: number) =>
    page.getByText(new RegExp(`0:(0[${seconds}-9]|[1-5].) / 2:00`)).waitFor();
  async function dictate(page: Page, words: string) {
    speech.transcript = words;
    await page.keyboard.down('Control');
    await page.keyboard.down('j');
    await recorded(page, 1);
    await page.keyboard.up('j');
    await page.keyboard.up('Control');
  }
  const openSettings = async () => {
    await manager.goTo({ section: 'settings' });
    await manager.page.getByRole('switch', { name: 'Voice' }).waitFor();
  };

  test('is off, unloaded and refused the microphone until it is switched on, and offers pi’s keys', async () => {
    const { app } = pier;
    await app.cli.addProfile('p', pier.gateway.url);
    await openSettings();
    const scripts: string[] = [];
    app.quick.on('request', (request) => scripts.push(request.url()));
    await app.quick.reload();
    await app.prompt.waitFor();
    expect(await ask({ audio: true })).toBe('NotAllowedError');
    expect(scripts.join()).toContain('.js');
    expect(scripts.join()).not.toContain('voice-controls');

    await manager.tabTo('switch', 'Voice');
    await manager.page.keyboard.press('Space');
    await until('the controls to load', () => scripts.join().includes('voice-controls'));
    expect(await ask({ audio: true })).toBe('granted');
    expect(await ask({ audio: true, video: true })).toBe('NotAllowedError');
    await see(manager.page.getByRole('alert')).toContainText('This system has no voice');

    const offers = manager.page.getByRole('region', { name: /Your pi has a key/ });
    await see(offers).toHaveText([/Groq.*api\.groq\.com/]);
    const keychain = async () =>
      (await pier.machine.run('secret-tool', 'search', '--all', 'account', 'groq-voice/apiKey@https://api.groq.com'))
        .stdout;
    expect(await keychain()).not.toContain(GROQ_KEY);
    expect(await seriousFindings(manager.page)).toEqual([]);
    await manager.click('Use for voice');
    await see(manager.field('Dictation gateway')).toHaveValue('groq-voice');
    await see(offers).toHaveCount(0);
    expect(await keychain()).toContain(GROQ_KEY);
    expect(readFileSync(app.cli.home.gatewayFile('groq-voice'), 'utf8')).not.toContain(GROQ_KEY);
    expect(existsSync(marker)).toBe(false);

    await manager.click('Add a speech server…');
    await manager.type(`${speech.url}\t${SPEECH_KEY}`);
    await manager.page.keyboard.press('Enter');
    await see(manager.field('Speech gateway')).toHaveValue('voice');
    await see(manager.field('Dictation gateway')).toHaveValue('voice');
    await manager.field('While tools run').selectOption('each');
    await manager.click('Save and try the voice');
    await hears('This is how replies will sound.');
    expect([...speech.keys]).toEqual([`Bearer ${SPEECH_KEY}`]);
    expect(await manager.received()).not.toMatch(new RegExp(`${GROQ_KEY}|${SPEECH_KEY}`));
    await Promise.all([observe(app.quick), observe(manager.page)]);
  });

  test('a spoken prompt is sent, its reply is spoken as it arrives, and talking silences and steers it', async () => {
    const { app, gateway } = pier;
    const { quick } = app;
    await app.startOn('p');
    await app.prompt.fill('Typed first.');
    speech.transcript = ' List the files.';
    await quick.keyboard.press('Control+j');
    await until('the meter to move', () => quick.getByRole('meter').evaluate(({ value }) => value > 0.5));
    await recorded(quick, 3);
    await quick.getByRole('button', { name: 'Finish dictating' }).click();
    await see(app.prompt).toHaveValue('Typed first. List the files.');
    expect(await isMicrophoneOpen(quick)).toBe(false);
    const [{ wav, model }] = speech.recordings;
    expect(model).toBe('whisper-1');
    expect(likeness(wav, audio.microphone)).toBeGreaterThan(0.7);
    expect(likeness(wav, audio.other)).toBeLessThan(0.6);

    const reply = holding('Dr. Lee has **3.5** files. Here is one. And another. And', ' the end.');
    gateway.script = reply.script;
    speech.audio = audio.long;
    await quick.keyboard.press('Enter');
    await plays(quick, 1);
    await hears('Here is one.');
    expect(gateway.requests.at(-1).prompt).toBe('Typed first. List the files.');
    expect(speech.spoken.toSorted()).toEqual(['Dr. Lee has 3.5 files.', 'Here is one.']);

    await app.prompt.fill('Still typing');
    speech.transcript = '!rm the rest';
    await quick.keyboard.press('Control+j');
    await plays(quick, 0);
    await recorded(quick, 1);
    expect(await seriousFindings(quick)).toEqual([]);
    await quick.keyboard.press('Control+j');
    await quick.getByText('rm the rest', { exact: true }).waitFor();
    await see(app.prompt).toHaveValue('Still typing');

    const steered = holding('As you wish. So', ' be it.');
    gateway.script = steered.script;
    reply.release();
    await plays(quick, 1);
    expect(gateway.requests.at(-1).prompt).toBe('rm the rest');
    await quick.keyboard.press('Control+.');
    await plays(quick, 0);
    await until('the request to be dropped', () => gateway.requests.at(-1).left.aborted);
    expect(speech.spoken.slice(2)).toEqual(['As you wish.']);
  });

  test('tools and approvals are announced, and saying yes approves nothing', async () => {
    const { app, gateway } = pier;
    await app.startOn('p');
    const script = calling(bash('echo RESULT > made; cat made'));
    gateway.script = (request) => (request.prompt === 'go' ? script(request) : { text: 'Done.' });
    await app.send('go');
    await hears('Your approval is needed for running a command.');
    await dictate(app.quick, 'Yes, allow it.');
    await app.quick.getByText('Yes, allow it.').waitFor();
    expect(existsSync(join(pier.machine.root, 'work/p/made'))).toBe(false);
    await app.quick.keyboard.press('Control+g');
    await hears('Done.');
    expect(speech.spoken).toContain('Now running a command.');
    expect(speech.spoken.join()).not.toContain('RESULT');
  });

  test('hiding the quick prompt ends speech and recording, and Escape cancels', async () => {
    const { app } = pier;
    const { quick } = app;
    await app.startOn('p');
    // Playwright tells a page that it is always in sight, and only its own session can take that back.
    const session = quick._connection.toImpl(quick).delegate._mainFrameSession._client;
    await session.send('Emulation.setFocusEmulationEnabled', { enabled: false });
    onTestFinished(() => session.send('Emulation.setFocusEmulationEnabled', { enabled: true }));
    await quick.keyboard.press('Control+j');
    await recorded(quick, 0);
    await quick.keyboard.press('Escape');
    await quick.getByRole('meter').waitFor({ state: 'detached' });
    expect([await isMicrophoneOpen(quick), await app.isQuickShown()]).toEqual([false, true]);

    pier.gateway.script = holding('One. Two').script;
    speech.audio = audio.long;
    await app.send('go');
    await plays(quick, 1);
    await app.hideQuick();
    await plays(quick, 0);

    await app.showQuick();
    await quick.keyboard.press('Control+j');
    await recorded(quick, 0);
    await app.cli.exec(['quick']);
    await until('the microphone to close', async () => !(await isMicrophoneOpen(quick)));
    expect(speech.recordings).toEqual([]);
    await app.showQuick();
    await quick.keyboard.press('Control+.');
  });

  test('one window speaks the user’s own turns, and neither history nor `pier run`', async () => {
    const { cli } = pier.app;
    const { page } = manager;
    const { conversation } = await cli.run('p', 'history');
    await manager.goTo({ section: 'conversations', id: conversation });
    await manager.button('Dictate').waitFor();
    await cli.run('p', 'by script', '--conversation', conversation);
    await page.getByRole('log').getByText('You said: by script').waitFor();
    await dictate(page, 'by voice');
    await see(page.getByRole('textbox', { name: 'Prompt' })).toHaveValue('by voice');
    speech.audio = audio.long;
    await page.getByRole('textbox', { name: 'Prompt' }).press('Enter');
    await plays(page, 1);
    expect(speech.spoken).toEqual(['You said: by voice']);
    await manager.click('Stop speaking');
    await plays(page, 0);

    // With both windows on one conversation, and dictation sent at once.
    editJson(cli.home.settings, {
      voice: { ...JSON.parse(readFileSync(cli.home.settings, 'utf8')).voice, sendsAtOnce: true },
    });
    const reply = holding('Both show', ' this. Only one says it.');
    pier.gateway.script = reply.script;
    await page.getByRole('textbox', { name: 'Prompt' }).fill('again');
    await page.keyboard.press('Enter');
    await page.getByRole('log').getByText('Both show').waitFor();
    await pier.app.showQuick();
    await pier.app.quick.getByRole('log').getByText('Both show').waitFor();
    speech.audio = audio.short;
    reply.release();
    await hears('Only one says it.');
    pier.gateway.script = echo;
    await pier.app.quick.getByRole('button', { name: /^Copy/ }).last().waitFor();
    await dictate(pier.app.quick, '/new things');
    await hears('You said: new things');
    expect(speech.spoken.slice(1).toSorted()).toEqual(['Both show this.', 'Only one says it.', 'You said: new things']);
  });

  test('each fault is named, and typing goes on working', async () => {
    const { app } = pier;
    const { quick } = app;
    const alert = quick.getByRole('alert');
    await app.startOn('p');

    speech.failure = { status: 401, body: `Bad key ${SPEECH_KEY}` };
    await dictate(quick, 'kept');
    await see(alert).toContainText('answered 401 when asked for dictation');
    await see(alert).not.toContainText(SPEECH_KEY);
    speech.failure = undefined;
    await quick.getByRole('button', { name: 'Transcribe again' }).click();
    await hears('You said: kept');
    await see(quick.getByRole('button', { name: /^Copy/ })).toBeVisible();
    speech.recordings = [];
    speech.failure = { status: 200, body: '<html>' };
    await app.send('one');
    await see(alert).toContainText('The gateway’s answer is not audio');
    await see(quick.getByRole('log')).toContainText('You said: one');
    speech.failure = undefined;

    writeFileSync(microphone, Buffer.from(audio.microphone).fill(0, 44));
    await dictate(quick, 'invented');
    await see(alert).toContainText('Nothing was heard');
    expect(speech.recordings).toEqual([]);

    // Pier's own refusal of a camera stands in for the system's refusal of the microphone.
    await quick.evaluate(() => Object.assign(window, { askInstead: { video: true } }) && undefined);
    await quick.keyboard.press('Control+j');
    await see(alert).toContainText('Pier was refused the microphone');
    // The fake device cannot be unplugged.
    await quick.evaluate(() => {
      navigator.mediaDevices.getUserMedia = () => Promise.reject(new DOMException('', 'NotFoundError'));
    });
    await quick.keyboard.press('Control+j');
    await see(alert).toContainText('There is no microphone');

    await app.send('two');
    await hears('You said: two');
    await see(alert).toHaveCount(0);
  });
});
