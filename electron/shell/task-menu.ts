import type { MenuItemConstructorOptions } from 'electron';
import type { Core } from '../core.ts';

export function taskItems(_core: Core): MenuItemConstructorOptions[] {
  return [];
}
