import { type PathLike, renameSync } from 'node:fs';
import { rename } from 'node:fs/promises';
import { whenNotInUse, whenNotInUseSync } from './windows.ts';

export const move = (from: PathLike, to: PathLike): Promise<void> => whenNotInUse(() => rename(from, to));

export const moveSync = (from: PathLike, to: PathLike): void => whenNotInUseSync(() => renameSync(from, to));
