import { type ChildProcess, spawn } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, describe, expect, test } from 'vitest';
import { isLinux, until } from '../support/machine.ts';
import { see, useWindowedPier } from '../support/windowed.ts';

describe.runIf(isLinux)('with speech-dispatcher and espeak-ng', () => {
  let dispatcher: ChildProcess;
  let logs: string;
  const pier = useWindowedPier({
    async prepare(machine) {
      machine.folder('pier', { 'settings.json': JSON.stringify({ format: 1, voice: { isOn: true } }) });
      machine.folder('user', { '.libao': 'default_driver=null\n' }); // So that no sound device is needed.
      const config = machine.folder('speechd', {
        'speechd.conf':
          'AudioOutputMethod "libao"\nAddModule "espeak-ng" "sd_espeak-ng" "/etc/speech-dispatcher/modules/espeak-ng.conf"\n',
      });
      logs = machine.folder('speechd-logs');
      const args = ['--run-single', '--timeout=0', '--log-level=5', `--log-dir=${logs}`, `--config-dir=${config}`];
      dispatcher = spawn('speech-dispatcher', args, { env: machine.env, stdio: 'ignore' });
      await until('its socket', () => existsSync(join(machine.env.XDG_RUNTIME_DIR, 'speech-dispatcher/speechd.sock')));
    },
  });
  afterAll(() => void dispatcher.kill());

  test('a system voice says a reply, one sentence after the other', async () => {
    const { app, gateway } = pier;
    await app.cli.addProfile('p', gateway.url);
    await app.startOn('p');
    gateway.script = () => ({ text: 'First things. `Second` things.' });
    await app.send('go');
    const log = () => readFileSync(join(logs, 'speech-dispatcher.log'), 'utf8');
    await until('the second sentence', () => log().includes('Second things.'));
    expect(log()).toMatch(/First things\..*702.END.*Second things\./s);
    await see(app.quick.getByRole('button', { name: 'Stop speaking' })).toHaveCount(0);
    await see(app.quick.getByRole('alert')).toHaveCount(0);

    await app.quick.keyboard.press('Control+j');
    await see(app.quick.getByRole('alert')).toContainText('No gateway is chosen for dictation');
  });
});
