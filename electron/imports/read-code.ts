import { join } from 'node:path';
import { isRemotePackage } from '../../shared/packages.ts';
import type { ReviewedFile } from '../../shared/trust.ts';
import { readText } from '../home/files.ts';
import { shownText } from '../trust/code-files.ts';
import { maskCredentials } from '../trust/mask.ts';
import { reviewableExtension } from '../trust/profile-code.ts';
import { diffOf } from '../trust/trust.ts';
import type { Piece } from './pieces.ts';
import type { Parts, Plan } from './plan.ts';
import { readProse } from './readers/instructions-file.ts';

/** Downloads it if need be, which runs none of it. */
export async function requirePackage({ packages }: Parts, source: string, signal: AbortSignal): Promise<void> {
  if (!packages.find(source)) await packages.fetch(source, { signal, onProgress: () => {} });
}

/** A piece as the user reads it: all of it, or what has changed since it was ticked. */
export async function readPiece(
  parts: Parts,
  { former, profiles }: Plan,
  piece: Piece,
  signal: AbortSignal,
): Promise<ReviewedFile[]> {
  const { home, packages, trust, secrets } = parts;
  const { id, item = '', title, text, files, digest } = piece;
  if (isRemotePackage(item)) {
    await requirePackage(parts, item, signal);
    const { path = '', dependencies = '' } = packages.find(item) ?? {};
    return (await trust.review(reviewableExtension(path, item, [dependencies]))).files;
  }

  if (piece.kind === 'file')
    return [{ name: title, isCode: true, text: maskCredentials(await readProse(title), secrets.known, title) }];

  const agreed = former?.code[id];
  const before = agreed?.digest === digest ? undefined : agreed;
  const show = (name: string, now: string | undefined, old: string | undefined, file?: string): ReviewedFile[] => {
    const mask = (code: string): string => maskCredentials(code, secrets.known, file);
    const entry = { name, isCode: !/\.md$/i.test(file ?? '') };
    if (old === undefined || now === undefined) return [{ ...entry, change: before && 'new', text: now && mask(now) }];
    return old === now ? [] : [{ ...entry, change: 'changed', text: diffOf(mask(old), mask(now)) }];
  };
  if (text !== undefined) return show(title, text, before?.text);

  // The copy on disk shows what was agreed to only while nobody has edited it.
  const holder = profiles.find(
    ({ isJoining, edited }) => !isJoining && !before?.files.some((path) => edited.has(path)),
  );
  const stored = (path: string): string | undefined =>
    holder && before?.files.includes(path)
      ? readText(join(home.profileFolder(holder.name), holder.share.folder, path))
      : undefined;
  const gone = (before?.files ?? []).filter((path) => !files.some((file) => file.path === path));
  return [
    ...files.flatMap(({ path, bytes }) => show(path, shownText(bytes), stored(path), path)),
    ...gone.map((name): ReviewedFile => ({ name, isCode: true, change: 'removed' })),
  ];
}
