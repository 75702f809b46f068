import type { Place } from './place.ts';

/** The tabs of a profile's page, each with the parts that it lists. A tab with none is a part itself. */
export const PROFILE_TABS = {
  General: [],
  Instructions: [],
  Tools: ['Built-in tools', 'MCP servers', 'Extensions', 'HTTP tools'],
  Limits: ['Budget', 'Time limit', 'Sandbox', 'Guard'],
  Advanced: ['Models', 'Sign-ins', 'Host', 'Variables', 'Arguments', 'Tasks', 'What will run'],
} as const;

export type ProfileTab = keyof typeof PROFILE_TABS;
export type ListedPart = (typeof PROFILE_TABS)[ProfileTab][number];
export type ProfilePart = ProfileTab | ListedPart;

export const TAB_NAMES = Object.keys(PROFILE_TABS) as ProfileTab[];

export function partsOf(tab: ProfileTab): readonly ListedPart[] {
  return PROFILE_TABS[tab];
}

export function tabOf(part: string): ProfileTab {
  return TAB_NAMES.find((tab) => tab === part || partsOf(tab).some((listed) => listed === part)) ?? 'General';
}

/** The way to a part, for a sentence: “Tools › Extensions”. */
export function wayTo(part: ProfilePart): string {
  const tab = tabOf(part);
  return tab === part ? tab : `${tab} › ${part}`;
}

export function profilePlace(name: string, part: ProfilePart): Place {
  return { section: 'profiles', id: `${name}/${part}` };
}
