import { profilePlace } from '../../shared/profile-parts.ts';
import type { Owner } from './secrets.ts';
import type { Slot } from './slots.ts';
import { slotFor } from './slots.ts';

/** An MCP server over HTTP, and its secret headers as they are stored. A lease opens its one URL. */
export interface ServerRoute {
  url: string;
  headers: Record<string, string>;
}

export function serverPath(name: string): string {
  return `/mcp/${name}`;
}

export function serverOwner(profile: string, name: string): Owner {
  return {
    id: `${profile}/mcp/${name}`,
    label: `the MCP server “${name}”`,
    place: profilePlace(profile, 'MCP servers'),
  };
}

export function serverSlots({ url, headers }: ServerRoute): Slot[] {
  return Object.entries(headers).map(([name, stored]) => slotFor(stored, url, { name, placeholder: '' }));
}
