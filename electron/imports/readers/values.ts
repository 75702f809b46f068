import { escapeLiteral } from '../../secrets/references.ts';

// Keys, headers and variables, from other tools' syntax to pi's.

export const PLACEHOLDER = /\{env:([A-Za-z_]\w*)\}/g;

export const reference = (name: string): string => `\${${name}}`;

/** From a text in which only `{env:NAME}` is special. */
export function fromLiteral(text: string): string {
  return escapeLiteral(text).replace(PLACEHOLDER, (_all, name) => reference(name));
}

/** From a text that is in pi's syntax, but may use `{env:NAME}` too. A command stays as it was written. */
export function fromPiSyntax(text: string): string {
  return text.startsWith('!')
    ? text
    : text.replace(/\$\$|\$?\{env:([A-Za-z_]\w*)\}/g, (all, name) => (name ? reference(name) : all));
}

/** `github-token` gives `GITHUB_TOKEN`. */
export function variableName(words: string): string {
  return words
    .replace(/([a-z])([A-Z])/g, '$1_$2')
    .replace(/\W+/g, '_')
    .replace(/^(?=\d|$)/, '_')
    .toUpperCase();
}

/** A command line's words, with quotes honoured and nothing expanded. */
export function splitWords(line: string): string[] {
  return (line.match(/(?:"[^"]*"|'[^']*'|\S)+/g) ?? []).map((word) => word.replace(/"([^"]*)"|'([^']*)'/g, '$1$2'));
}
