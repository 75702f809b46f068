export function counted(count: number, noun: string): string {
  return `${count.toLocaleString('en')} ${noun}${count === 1 ? '' : 's'}`;
}

export function capitalized(text: string): string {
  return text.charAt(0).toUpperCase() + text.slice(1);
}

export function listed(items: string[]): string {
  return new Intl.ListFormat('en-GB').format(items);
}

/** “a, b and 3 more” */
export function firstFew(items: string[], most: number): string {
  return items.slice(0, most).join(', ') + (items.length > most ? ` and ${items.length - most} more` : '');
}

/** The first line of a text, short enough for a list, a menu or a notification. */
export function headline(text: string, length = 80): string {
  const line = /\S.*/.exec(text)?.[0].trimEnd() ?? '';
  return line.length > length ? `${line.slice(0, length - 1).toWellFormed()}…` : line;
}
