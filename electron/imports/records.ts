import { join } from 'node:path';
import { z } from 'zod';
import { BUNDLE_KINDS } from '../../shared/bundle.ts';
import { nameSchema } from '../../shared/name.ts';
import { PierError } from '../../shared/problem.ts';
import type { Foundation } from '../core.ts';
import { FORMAT, listFolder, ParsedFiles, readRecord, readText, refuseNewerFile } from '../home/files.ts';

const fields = z.record(z.string(), z.unknown());
const texts = z.record(z.string(), z.string());

const recordSchema = z.object({
  format: z.literal(FORMAT),
  name: z.string(),
  kind: z.enum(Object.keys(BUNDLE_KINDS) as (keyof typeof BUNDLE_KINDS)[]),
  identity: z.string().optional(),
  origin: z.object({ kind: z.enum(['path', 'url', 'given']), label: z.string() }),
  /** In the keychain: a URL that its label leaves parts out of, its credential, and the key of `fingerprints`. */
  accounts: z.object({ url: z.string(), credential: z.string(), fingerprints: z.string() }).partial(),
  importedAt: z.number(),
  refreshedAt: z.number(),
  /** Each gateway's id in Pier, by its id in the bundle. */
  gateways: texts,
  /** What was last imported. */
  base: z.object({ gateways: z.record(z.string(), fields), profile: fields }),
  /** Tell whether a secret or a reference is the one that was last imported, by its site. */
  fingerprints: texts,
  /** The pieces that were ticked, as they then were. */
  code: z.record(z.string(), z.object({ digest: z.string(), text: z.string().optional(), files: z.array(z.string()) })),
  isInstallable: z.boolean(),
});

const shareSchema = z.object({
  format: z.literal(FORMAT),
  /** By the import, and not by the user. */
  isCreated: z.boolean(),
  /** A duplicate gets the bundle's updates, and keeps all that it has when the bundle is removed. */
  isCopy: z.boolean().optional(),
  /** Where in the profile's folder the bundle's files are: empty, or with a slash at its end. */
  folder: z.string().regex(/^(bundles\/[^./\\][^/\\]*\/)?$/),
  base: fields,
  /** The user's own values that the bundle's took the place of. */
  displaced: fields,
  instructions: z.string(),
  basePrompt: z.string(),
  /** Digests, by path in the bundle. */
  files: z.record(z.string().regex(/^(?!(.*[/\\])?\.\.([/\\]|$))/), z.string()),
  schedule: z.object({ name: nameSchema, prompt: z.string(), every_seconds: z.number().optional() }).optional(),
});

const originalSchema = z.object({
  variables: z.array(z.string()),
  files: z.array(z.object({ path: z.string(), base64: z.string(), isExecutable: z.boolean().optional() })),
});

export type BundleRecord = z.output<typeof recordSchema>;
/** What a bundle put into one profile. It lies in the profile's folder, and so follows a rename, a deletion and an undo. */
export type Share = z.output<typeof shareSchema>;
export type Original = z.output<typeof originalSchema>;

export const asFile = (content: object): string => `${JSON.stringify({ format: FORMAT, ...content }, null, 2)}\n`;

/** Reads what Pier keeps of each bundle. */
export class Records {
  readonly #parts: Pick<Foundation, 'home' | 'profiles' | 'gateways'>;
  readonly #records = new ParsedFiles<BundleRecord | undefined>();
  readonly #shares = new ParsedFiles<Share | undefined>();

  constructor(parts: Pick<Foundation, 'home' | 'profiles' | 'gateways'>) {
    this.#parts = parts;
  }

  file(id: string): string {
    return join(this.#parts.home.bundles, `${id}.json`);
  }

  originalFile(id: string): string {
    return join(this.#parts.home.bundles, 'originals', `${id}.json`);
  }

  shareFile(profile: string, id: string): string {
    return join(this.#parts.home.profileFolder(profile), '.bundles', `${id}.json`);
  }

  /** Those that cannot be read are among them, so that none is overwritten. */
  ids(): string[] {
    return listFolder(this.#parts.home.bundles).flatMap((file) => /^.+(?=\.json$)/.exec(file) ?? []);
  }

  all(): [id: string, record: BundleRecord][] {
    return this.ids().flatMap((id) => {
      const record = this.#find(id);
      return record ? [[id, record]] : [];
    });
  }

  get(id: string): BundleRecord {
    const record = this.#find(id);
    if (record) return record;
    refuseNewerFile(this.file(id));
    throw new PierError({
      code: 'not_found',
      message: `There is no bundle “${id}”.`,
      hint: 'Import it again.',
      place: { section: 'bundles' },
    });
  }

  original(id: string): Original {
    refuseNewerFile(this.originalFile(id));
    return readRecord(this.originalFile(id), originalSchema) ?? { variables: [], files: [] };
  }

  share(profile: string, id: string): Share | undefined {
    const path = this.shareFile(profile, id);
    return this.#shares.read(path, () => readRecord(path, shareSchema));
  }

  /** Before a change to a bundle: it would take what a newer Pier has stored of it for missing. */
  refuseNewer(id: string): void {
    const shares = this.#parts.profiles.names().map((profile) => this.shareFile(profile, id));
    for (const path of [this.file(id), this.originalFile(id), ...shares]) refuseNewerFile(path);
  }

  profilesOf(id: string): string[] {
    return this.#parts.profiles.names().filter((name) => this.share(name, id));
  }

  /** A gateway's file names its bundle, since the user may have made another of the same id since. */
  gatewaysOf(id: string, record: BundleRecord | undefined): Map<string, string> {
    const isOwn = (gateway: string): boolean => {
      const found = this.#parts.gateways.find(gateway);
      if (!found || found.provider) return found?.provider?.bundle === id;
      return Boolean(readText(found.path)?.includes(`"bundle": ${JSON.stringify(id)}`));
    };
    return new Map(Object.entries(record?.gateways ?? {}).filter(([, gateway]) => isOwn(gateway)));
  }

  #find(id: string): BundleRecord | undefined {
    return this.#records.read(this.file(id), () => readRecord(this.file(id), recordSchema));
  }
}
