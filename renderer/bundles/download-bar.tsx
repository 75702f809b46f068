import type { ReactNode } from 'react';
import type { DownloadProgress } from '../../shared/bundle.ts';
import { ActionButton } from '../palette/action-button.tsx';
import { Busy } from '../ui/busy.tsx';

function size(bytes: number): string {
  return bytes < 2 ** 20 ? `${Math.ceil(bytes / 1024)} KB` : `${(bytes / 2 ** 20).toFixed(1)} MB`;
}

interface Props {
  label: string;
  progress?: DownloadProgress;
  onCancel?(): void;
}

export function DownloadBar({ label, progress, onCancel }: Props): ReactNode {
  return (
    <div className="space-y-2 rounded-lg border border-line px-3.5 py-2.5">
      <div className="flex items-center gap-3">
        <Busy>{label}…</Busy>
        <span className="ml-auto shrink-0 text-xs text-muted tabular-nums">
          {progress && size(progress.received) + (progress.total ? ` of ${size(progress.total)}` : '')}
        </span>
        {onCancel && (
          <ActionButton action="Cancel download" onClick={onCancel}>
            Cancel
          </ActionButton>
        )}
      </div>
      {progress?.total ? (
        <progress
          aria-label="Downloaded"
          className="mb-1 block h-1 w-full overflow-hidden rounded-full [&::-webkit-progress-bar]:bg-selected [&::-webkit-progress-value]:bg-accent"
          value={progress.received}
          max={progress.total}
        />
      ) : null}
    </div>
  );
}
