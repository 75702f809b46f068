import gt from 'semver/functions/gt.js';
import valid from 'semver/functions/valid.js';
import type { ReleaseNotes } from '../../shared/install.ts';

/** Reads sections headed like `## [1.2.0] - 2026-01-31`. */
export function parseChangelog(markdown: string): ReleaseNotes[] {
  return markdown.split(/^## +/m).flatMap((section) => {
    const [, version = '', date = '', text = ''] = /^\[?([^\]\s]+)\]?[ -]*(.*)([\s\S]*)/.exec(section) ?? [];
    return valid(version) ? [{ version, date, text: text.trim() }] : [];
  });
}

/** What a move from one version to another brings. For a move back, that version's own notes. */
export function notesBetween(notes: ReleaseNotes[], from: string, to: string): ReleaseNotes[] {
  return notes.filter(({ version }) => version === to || (gt(version, from) && gt(to, version)));
}
