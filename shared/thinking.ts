export const THINKING_LEVELS = ['off', 'minimal', 'low', 'medium', 'high', 'xhigh', 'max'] as const;

export type ThinkingLevel = (typeof THINKING_LEVELS)[number];

export interface Thinker {
  reasoning?: boolean;
  thinkingLevelMap?: Partial<Record<ThinkingLevel, string | null>>;
}

/** As in pi: `null` hides a level, and the two highest are offered only where they are mapped. */
export function thinkingLevelsOf({ reasoning, thinkingLevelMap = {} }: Thinker): ThinkingLevel[] {
  if (!reasoning) return ['off'];
  return THINKING_LEVELS.filter((level) =>
    level === 'xhigh' || level === 'max' ? Boolean(thinkingLevelMap[level]) : thinkingLevelMap[level] !== null,
  );
}
