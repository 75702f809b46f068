import { createRequire } from 'node:module';
import { execa } from 'execa';
import type * as Keytar from 'keytar';
import { MARK_VARIABLE } from '../processes/marks.ts';
import { onlyStdio } from '../processes/stdio.ts';

export type Vault = Pick<typeof Keytar, 'getPassword' | 'setPassword' | 'deletePassword'>;

const SCRIPT = `const [keytar, method, args] = JSON.parse(require('node:fs').readFileSync(0, 'utf8'));
require(keytar)[method](...args).then((value) => ({ value }), ({ message }) => ({ message }))
  .then((outcome) => console.log(JSON.stringify(outcome)));`;

/** libsecret holds on to the first keyring process that it met, so once that has ended, every call fails this way. */
export function meansKeyringEnded(message: string): boolean {
  return /name :\d+\.\d+ |not activatable|session.* does not exist/i.test(message);
}

/** Each call in a new process, which meets whichever keyring runs now. Secrets travel on its pipes. */
export function keytarInChild(mark: string, cancelSignal: AbortSignal): Vault {
  const { DBUS_SESSION_BUS_ADDRESS, XDG_RUNTIME_DIR } = process.env;
  const call =
    <T>(method: keyof Vault) =>
    async (...args: string[]): Promise<T> => {
      const child = execa(process.execPath, ['-e', SCRIPT], {
        env: { DBUS_SESSION_BUS_ADDRESS, XDG_RUNTIME_DIR, ELECTRON_RUN_AS_NODE: '1', [MARK_VARIABLE]: `${mark}keys` },
        extendEnv: false,
        cancelSignal,
        stdio: onlyStdio('pipe', 'pipe', 'ignore'),
        reject: false, // Its error would quote the output.
      });
      child.stdin.end(JSON.stringify([createRequire(__filename).resolve('keytar'), method, args]));
      const { stdout, failed } = await child;
      const { value, message } = failed ? { message: 'it did not answer', value: null } : JSON.parse(String(stdout));
      if (message) throw new Error(message);
      return value;
    };
  return { getPassword: call('getPassword'), setPassword: call('setPassword'), deletePassword: call('deletePassword') };
}
