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
