import { HOST_SCRATCH, splitRemoteFolder } from '../../shared/remote-folder.ts';

export function folderName(path: string): string {
  const remote = splitRemoteFolder(path);
  if (remote) return `${remote.path.startsWith(HOST_SCRATCH) ? 'Scratch' : folderName(remote.path)} on ${remote.host}`;
  return path.split(/[\\/]/).findLast(Boolean) ?? path;
}

export function withTilde(path: string, userHome: string): string {
  const remote = splitRemoteFolder(path);
  if (remote) return `${remote.host}:${remote.path}`;
  const rest = path.slice(userHome.length);
  return path.startsWith(userHome) && /^([\\/]|$)/.test(rest) ? `~${rest}` : path;
}

/** The time for today, and the date for any other day. */
export function shortMoment(epochMs: number): string {
  const date = new Date(epochMs);
  const isToday = date.toDateString() === new Date().toDateString();
  return date.toLocaleString(undefined, isToday ? { timeStyle: 'short' } : { month: 'short', day: 'numeric' });
}

export function capitalized(word: string): string {
  return word.charAt(0).toUpperCase() + word.slice(1);
}
