export const SECTIONS = [
  'conversations',
  'profiles',
  'gateways',
  'bundles',
  'installs',
  'schedules',
  'usage',
  'settings',
] as const;

export const PLACE_ACTIONS = ['tree', 'fork', 'export', 'rename', 'search', 'terminal'] as const;

/** A page of the manager, and optionally one entry on it. */
export interface Place {
  section: (typeof SECTIONS)[number];
  id?: string;
  /** What to open on arriving at a conversation, or at their list. */
  action?: (typeof PLACE_ACTIONS)[number];
}
