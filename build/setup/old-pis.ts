import { join } from 'node:path';
import { toolchain } from '../paths.ts';
import { installOnce } from './install-once.ts';

/** The versions that tests run besides the built-in one. */
export const OLD_PIS = ['1.0.3', '0.84.0'];

export function oldPiPrefix(version: string): string {
  return join(toolchain, 'pi', version);
}

export async function installOldPis(): Promise<void> {
  for (const version of OLD_PIS) await installOnce(oldPiPrefix(version), '@earendil-works/pi-coding-agent', version);
}
