import type { Fields } from '../../shared/field-spec.ts';
import type { ProfileDraft } from '../../shared/profile.ts';

export type BundleKind = 'erebine' | 'pi-folder' | 'models' | 'paperclip' | 'mcp' | 'cc-switch' | 'pier';

/** A file that goes into the profile's folder. */
export interface BundleFile {
  /** Relative, with forward slashes: `skills/review/SKILL.md`. */
  path: string;
  bytes: Buffer;
  isExecutable?: boolean;
}

/** What any importable thing comes to. Nothing in it has been run, stored or agreed to, and it may hold keys. */
export interface Bundle {
  kind: BundleKind;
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
