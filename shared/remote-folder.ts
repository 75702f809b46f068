// A folder on a host is named `ssh://HOST/path` or `ssh://HOST/~/path`, so that nothing can take it for a local one.

export interface RemoteFolder {
  host: string;
  /** Absolute, or from `~`. */
  path: string;
}

/** All that Pier keeps on a host, within the user's home there. */
export const HOST_DATA = '.pier-remote';
export const HOST_SCRATCH = `~/${HOST_DATA}/scratch/`;

export function splitRemoteFolder(name: string): RemoteFolder | undefined {
  const [, host, path] = /^ssh:\/\/([^/]+)(\/.*)$/s.exec(name) ?? [];
  return host && path ? { host, path: path.replace(/^\/(?=~(\/|$))/, '') } : undefined;
}

/** A relative path starts at the home there. A name that has its host already keeps it. */
export function nameRemoteFolder(host: string, written: string): string {
  if (splitRemoteFolder(written)) return written;
  const path = written.startsWith('/') ? written : /^~(\/|$)/.test(written) ? `/${written}` : `/~/${written}`;
  return `ssh://${host}${path.replace(/(?<=.)\/+$/, '')}`;
}

/** For a sentence. A local folder stays as it is. */
export function describeFolder(name: string): string {
  const remote = splitRemoteFolder(name);
  return remote ? `${remote.path} on ${remote.host}` : name;
}
