import type { BUNDLE_KINDS } from '../../shared/bundle.ts';
import type { Fields } from '../../shared/fields.ts';
import type { ProfileDraft } from '../../shared/profile.ts';

export const RESOURCE_LISTS = ['extensions', 'skills', 'prompts', 'packages'] as const;
export const MODEL_LISTS = ['cycle_models', 'fallback_models'] as const;
/** A file that goes into the profile's folder. */
export interface BundleFile {
  /** Relative, with forward slashes: `skills/review/SKILL.md`. */
  path: string;
  bytes: Buffer;
  isExecutable?: boolean;
}

/** A file of the user's own that a bundle names. It is read only once that is ticked. */
export interface NamedText {
  field: 'instructions' | 'base_prompt';
  /** With links resolved. */
  path: string;
}

/** What any importable thing comes to. Nothing in it has been run, stored or agreed to, and it may hold keys. */
export interface Bundle {
  kind: keyof typeof BUNDLE_KINDS;
  /** A valid name for its profile. */
  name: string;
  /** The same for a newer download of the same bundle. Left out where the content does not tell. */
  identity?: string;
  /**
   * By valid gateway id, in the shape of pi's models.json. Keys and headers are in pi's syntax: `{env:X}` has become
   * `${X}`, and a literal is escaped.
   */
  gateways: Record<string, Fields>;
  /** Its resource paths are relative, and lead to `files`. */
  profile: Omit<ProfileDraft, 'name'>;
  files: BundleFile[];
  namedTexts: NamedText[];
  /** The variables that stand for secrets which the bundle does not hold, such as Paperclip's `secret_ref`s. */
  wanted: string[];
  /** Those of `profile.extensions` whose work Pier does itself. */
  superseded: string[];
  /** As they came, for "Install into a project": by path within `.pi/`. */
  original: BundleFile[];
  /** A Paperclip agent's prompt template and interval. */
  heartbeat?: { prompt?: string; intervalSeconds?: number };
  /** What was mended or skipped, each with its file and field. */
  notes: string[];
}

/** The file that makes a folder an Erebine bundle. */
export const DESCRIPTOR = 'erebine.json';

/** The file that makes a folder Pier's own export. */
export const MANIFEST = 'pier-bundle.json';

/** Tables of a profile whose entries are values in pi's syntax. */
export const ENTRY_TABLES = ['env', 'headers'];
