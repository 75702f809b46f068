import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { type AddressInfo, connect, createServer, type Socket } from 'node:net';
import { join } from 'node:path';
import { afterAll, expect, onTestFinished, test, vi } from 'vitest';
import { giveProof, requireProof } from '../../electron/api/pipe-proof.ts';
import { watchFromAbove } from '../../electron/home/watch-folder.ts';
import { refuseDeviceName, unlikeDevice } from '../../electron/platform/device-names.ts';
import { listenOnLoopback } from '../../electron/platform/loopback.ts';
import {
  isOnStrangeServer,
  whenNotInUse,
  whenNotInUseSync,
  withPathInCapitals,
} from '../../electron/platform/windows.ts';
import { namesCodeFolder } from '../../shared/rules.ts';
import { Machine } from '../support/machine.ts';

const machine = new Machine();
afterAll(() => machine.stop());

test('`pier` talks only to a server that can read the data folder', async () => {
  const secretFile = join(machine.folder('pipe', { secret: 'of this run' }), 'secret');
  const reach = async (serve: (socket: Socket) => unknown) => {
    const server = createServer(serve);
    await listenOnLoopback(server);
    const socket = connect((server.address() as AddressInfo).port, '127.0.0.1');
    onTestFinished(() => void (socket.destroy() && server.close()));
    return socket;
  };

  const own = await reach((socket) => giveProof(socket, 'of this run').then(() => socket.pipe(socket)));
  expect(await requireProof(own, secretFile)).toBe(true);
  own.write('a call');
  expect(String(await once(own, 'data'))).toBe('a call');

  const other = () => reach((socket) => giveProof(socket, 'of another'));
  await expect(requireProof(await other(), secretFile)).rejects.toThrow('nothing was sent');
  await expect(requireProof(await other(), `${secretFile}-missing`)).rejects.toThrow('nothing was sent');
  expect(await requireProof(await reach((socket) => socket.resume().end()), secretFile)).toBe(false);
});

test('a watch from above reports only what is directly in its folder', async () => {
  const profile = machine.folder('profile', { 'sessions/deep/kept': '', 'agent/kept': '' });
  const names = new Set();
  const watcher = watchFromAbove(join(profile, 'sessions'), (name) => names.add(name));
  onTestFinished(() => watcher.close());
  await expect
    .poll(() => {
      for (const file of ['no', 'agent/no', 'sessions/deep/no', 'sessions/a.jsonl'])
        writeFileSync(join(profile, file), 'x');
      return names.has('a.jsonl');
    })
    .toBe(true);
  expect(names).not.toContain('no');
});

test('a rename waits for a file that is in use, on Windows alone and for no other fault', async () => {
  const failingOnce = (code: string) => vi.fn().mockRejectedValueOnce(Object.assign(new Error(code), { code }));
  const rename = failingOnce('EPERM');
  await whenNotInUse(rename, 'win32');
  expect(rename).toHaveBeenCalledTimes(2);
  await expect(whenNotInUse(failingOnce('EPERM'), 'linux')).rejects.toThrow('EPERM');
  await expect(whenNotInUse(failingOnce('ENOSPC'), 'win32')).rejects.toThrow('ENOSPC');
});

test('so does one that may not yield, until it has waited long enough', () => {
  const busy = () => {
    throw Object.assign(new Error('EBUSY'), { code: 'EBUSY' });
  };
  const rename = vi.fn().mockImplementationOnce(busy).mockImplementationOnce(busy);
  whenNotInUseSync(rename, 'win32');
  expect(rename).toHaveBeenCalledTimes(3);
  expect(() => whenNotInUseSync(vi.fn().mockImplementationOnce(busy), 'linux')).toThrow('EBUSY');
  expect(() => whenNotInUseSync(busy, 'win32')).toThrow('EBUSY');
});

test('a device’s name is refused or avoided, on Windows alone', () => {
  const names = ['con', 'NUL.old', 'com1', 'console', 'com10', 'my.aux'];
  expect(names.map((name) => unlikeDevice(name, 'win32'))).toEqual(['con_', 'NUL_.old', 'com1_', ...names.slice(3)]);
  expect(() => refuseDeviceName('Aux', 'id', 'win32')).toThrow('for a device');
  expect(() => refuseDeviceName('Aux', 'id', 'linux')).not.toThrow();
});

test('Windows’ spellings of the PATH, of a code folder and of a server are understood', () => {
  expect(withPathInCapitals({ Path: 'C:\\bin', PathExt: '.EXE' })).toEqual({ PATH: 'C:\\bin', PathExt: '.EXE' });

  const code = ['C:\\w\\.GIT.\\hooks', '.pi \\x', '.pi::$INDEX_ALLOCATION\\x', '.git:$I30:$INDEX_ALLOCATION'];
  expect([...code, '.gitignore', '.pi.md'].filter(namesCodeFolder)).toEqual(code);

  const strange = ['\\\\other\\share\\x', '\\\\?\\UNC\\other\\share', '\\\\.\\pipe\\x'];
  const usual = ['C:\\x', '/home/x', '\\\\FILES\\team\\x'];
  const known = ['C:\\skills', '\\\\files\\team'];
  expect([...strange, ...usual].filter((path) => isOnStrangeServer(path, known))).toEqual(strange);
});
