// Apart from the schema, so that the `pier` command gets them without zod.

/** A guarded profile's built-in tools, unless it lists others. */
export const GUARDED_TOOLS = ['read'] as const;

export const DEFAULT_GUARD: Record<'roots' | 'endings' | 'extra_tools', string[]> = {
  roots: ['.'],
  endings: ['.md', '.txt'],
  extra_tools: [],
};
