import { type ReactNode, useId } from 'react';
import type { Problem } from '../../shared/problem.ts';
import { FailureCard } from '../ui/failure-card.tsx';
import { Sentence } from '../ui/problem-card.tsx';
import { useAttempt } from '../ui/use-attempt.ts';

interface Props {
  label: string;
  help: string;
  problem?: Problem;
  /** Shown under the row. */
  outcome?: ReactNode;
  children(names: { 'aria-labelledby': string; 'aria-describedby': string }): ReactNode;
}

export function SettingRow({ label, help, problem, outcome, children }: Props): ReactNode {
  const id = useId();
  return (
    <div className="space-y-3">
      <div className="flex items-center justify-between gap-6">
        <div>
          <p id={id} className="font-medium">
            {label}
          </p>
          <p id={`${id}-help`} className="text-muted">
            <Sentence text={help} />
          </p>
        </div>
        {children({ 'aria-labelledby': id, 'aria-describedby': `${id}-help` })}
      </div>
      {problem ? <FailureCard problem={problem} /> : outcome}
    </div>
  );
}

interface SwitchProps extends Pick<Props, 'label' | 'help'> {
  isOn: boolean;
  onChange(isOn: boolean): Promise<void>;
}

export function SwitchRow({ isOn, onChange, ...words }: SwitchProps): ReactNode {
  const { problem, run } = useAttempt();
  return (
    <SettingRow {...words} problem={problem}>
      {(names) => (
        <button
          {...names}
          type="button"
          role="switch"
          aria-checked={isOn}
          className="group h-5 w-8 shrink-0 rounded-full bg-muted/50 p-0.5 transition-colors aria-checked:bg-accent"
          onClick={() => run(() => onChange(!isOn))}
        >
          <span className="block size-4 rounded-full bg-page transition-transform group-aria-checked:translate-x-3" />
        </button>
      )}
    </SettingRow>
  );
}
