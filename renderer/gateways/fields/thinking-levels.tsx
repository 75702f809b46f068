import type { ReactNode } from 'react';
import { THINKING_LEVELS, type Thinker, type ThinkingLevel, thinkingLevelsOf } from '../../../shared/thinking.ts';
import { Tick } from '../../ui/choices.tsx';
import { COMPACT } from './inline-control.tsx';

type LevelMap = NonNullable<Thinker['thinkingLevelMap']>;

const OFFERED_UNASKED = thinkingLevelsOf({ reasoning: true });

/** Each level is offered or hidden, and may go to the gateway under another word. */
export function ThinkingLevels({ map = {}, onChange }: { map?: LevelMap; onChange(map: LevelMap): void }): ReactNode {
  const offered = thinkingLevelsOf({ reasoning: true, thinkingLevelMap: map });
  const set = (level: ThinkingLevel, value: string | null | undefined): void => onChange({ ...map, [level]: value });
  return (
    <div className="grid grid-cols-[repeat(auto-fill,minmax(5.25rem,1fr))] gap-2">
      {THINKING_LEVELS.map((level) => {
        const isOffered = offered.includes(level);
        const plain = OFFERED_UNASKED.includes(level) ? undefined : level;
        return (
          <div key={level} className="space-y-1.5">
            <Tick isOn={isOffered} onChange={(isOn) => set(level, isOn ? plain : null)}>
              {level}
            </Tick>
            <input
              aria-label={`Sent for ${level}`}
              className={`${COMPACT} px-1.5! text-xs disabled:opacity-50`}
              disabled={!isOffered}
              placeholder={isOffered ? (plain ?? 'default') : 'hidden'}
              value={map[level] === plain ? '' : (map[level] ?? '')}
              onChange={({ target }) => set(level, target.value || plain)}
            />
          </div>
        );
      })}
    </div>
  );
}
