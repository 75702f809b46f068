import type { ReactNode } from 'react';
import { Tick } from './choices.tsx';

interface Props {
  label: string;
  help: string;
  isOn: boolean;
  onChange(isOn: boolean): void;
}

/** A tick that switches a whole feature on, with a line on what that means. */
export function ExplainedTick({ label, help, ...tick }: Props): ReactNode {
  return (
    <div className="space-y-1">
      <Tick {...tick}>
        <span className="font-medium">{label}</span>
      </Tick>
      <p className="pl-5.25 text-xs text-muted">{help}</p>
    </div>
  );
}
