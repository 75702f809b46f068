import type { Problem } from '../../shared/problem.ts';
import type { Remote } from '../../shared/remote.ts';
import { joinWords } from '../../shared/shell-words.ts';

/** On the command line, where they outrank the user's configuration. All else is theirs. */
const OPTIONS = [
  'BatchMode=yes',
  'StrictHostKeyChecking=yes',
  'ConnectTimeout=15',
  'Compression=yes',
  // The host gets no way back to this machine but the one that Pier gives it.
  'ForwardAgent=no',
  'ForwardX11=no',
  'ClearAllForwardings=yes',
  'RemoteCommand=none',
  // A master that the user has open is used. One that Pier started would outlive it.
  'ControlMaster=no',
];

function destination({ host, port }: Remote): string[] {
  return [...(port ? ['-p', String(port)] : []), host];
}

/** What gives a `sh` on the host. */
export function shellCommand(remote: Remote): string[] {
  if (remote.command) return [...remote.command, 'sh'];
  const options = OPTIONS.flatMap((option) => ['-o', option]);
  return ['ssh', '-T', ...options, ...destination(remote).toSpliced(-1, 0, '--'), 'sh'];
}

/** Why no link came about, from what ssh said. */
export function explainNoLink(remote: Remote, said: string, wasFound: boolean): Pick<Problem, 'message' | 'hint'> {
  const { host, command } = remote;
  const byHand = `\`${joinWords(command ? [...command, 'sh'] : ['ssh', ...destination(remote)])}\``;
  const general = { message: `Pier could not start a shell on ${host}.`, hint: `Check that ${byHand} gives you one.` };
  if (!wasFound) {
    const hint = command ? 'Install it, or correct the profile’s command.' : 'Install the OpenSSH client.';
    return { message: `\`${command?.[0] ?? 'ssh'}\` was not found on this machine.`, hint };
  }
  if (command) return general;
  const causes: [RegExp, string, string][] = [
    [
      /IDENTIFICATION HAS CHANGED|REVOKED HOST KEY/,
      `The host key of ${host} has changed, so Pier did not connect.`,
      'Someone may be intercepting the connection. If its owner confirms the new key, remove the old one with `ssh-keygen -R`.',
    ],
    [
      /Host key verification failed/,
      `The host key of ${host} is not known yet.`,
      `Run ${byHand} once in a terminal, and check the fingerprint before you accept it.`,
    ],
    [
      /Permission denied \(|Too many authentication failures/,
      `${host} refused the login.`,
      `Pier types no password or passphrase. Load your key with \`ssh-add\`, until ${byHand} asks for nothing.`,
    ],
    [/Could not resolve hostname/, `There is no host called ${host}.`, 'Check its name, and your network or VPN.'],
    [
      /Connection (refused|reset|closed)|timed out|No route to host|is unreachable|is down/,
      `${host} cannot be reached.`,
      'Check that it is up and runs an SSH server, and your network or VPN.',
    ],
  ];
  const [, message, hint] = causes.find(([pattern]) => pattern.test(said)) ?? [];
  return message && hint ? { message, hint } : general;
}
