/** As pi writes them: `npm:name@version`, `git:host/path@ref` or a repository's URL. Anything else is a path. */
export function isRemotePackage(source: string): boolean {
  return /^(npm:|git:|(https?|ssh):\/\/)/.test(source);
}
