export function folderName(path: string): string {
  return path.split(/[\\/]/).findLast(Boolean) ?? path;
}

export function withTilde(path: string, userHome: string): string {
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
