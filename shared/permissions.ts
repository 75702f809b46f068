export const PERMISSION_MODES = ['ask', 'edit', 'deny', 'auto'] as const;

export type PermissionMode = (typeof PERMISSION_MODES)[number];

export const PERMISSION_SUMMARIES: Record<PermissionMode, string> = {
  ask: 'Reads inside the folder, and asks before anything else',
  edit: 'Also edits files inside the folder without asking',
  deny: 'Reads inside the folder, and is refused anything else',
  auto: 'Runs every tool without asking',
};
