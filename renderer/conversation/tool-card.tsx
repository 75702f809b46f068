import { Check, ChevronRight, Ellipsis, X } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { headline } from '../../shared/text.ts';
import { describeCall, revealHidden } from '../../shared/tool-text.ts';
import type { ToolItem } from '../../shared/transcript.ts';
import { DiffView } from '../ui/diff-view.tsx';
import { duration } from '../usage/figures.ts';
import { Images } from './images.tsx';
import { LongText } from './long-text.tsx';

const MARKS = {
  running: <Ellipsis role="img" aria-label="running" className="text-accent" />,
  done: <Check role="img" aria-label="done" className="text-good" />,
  failed: <X role="img" aria-label="failed" className="text-bad" />,
};

const FRAME = 'mx-1.5 my-1 max-h-80 overflow-y-auto rounded-md border border-line bg-panel -outline-offset-2';
const LIVE_LINES = 6;
/** A longer diff starts folded. */
const SHORT_PATCH = 3000;

/** pi keeps no record of what a write replaced, so all of it shows as added. The turn's changes have the rest. */
function patchOf({ tool, input, patch, state }: ToolItem): string | undefined {
  if (tool !== 'write' || state !== 'done' || !input.content) return patch;
  const lines = String(input.content).replace(/\n$/, '').split('\n');
  return `@@ -0,0 +1,${lines.length} @@\n+${lines.join('\n+')}\n`;
}

function Output({ children }: { children: ReactNode }): ReactNode {
  return <pre className="px-3 py-2 text-xs leading-5 wrap-anywhere whitespace-pre-wrap">{children}</pre>;
}

/** A diff, a command that the user ran and the end of live output show unasked. */
export function ToolCard({ call }: { call: ToolItem }): ReactNode {
  const { output, byUser, durationMs, images } = call;
  const [chosen, setChosen] = useState<boolean>();
  const { verb, subject } = describeCall(call);
  const state = call.ended && call.state === 'running' ? call.ended : call.state;
  const patch = patchOf(call);
  const isOpen = chosen ?? (patch ? patch.length < SHORT_PATCH : Boolean(byUser && output && state !== 'running'));
  const title = headline(subject, 200);
  const tail =
    chosen === undefined &&
    state === 'running' &&
    output.slice(-1000).trimEnd().split('\n').slice(-LIVE_LINES).join('\n');
  return (
    <div data-tool className="-mx-1.5 [[data-tool]+&]:-mt-2.5">
      <button
        type="button"
        aria-expanded={isOpen}
        className="group flex h-6 w-full items-center gap-2 rounded px-1.5 text-left hover:bg-hover"
        onClick={() => setChosen(!isOpen)}
      >
        {MARKS[state]}
        <span className="shrink-0 font-medium">{byUser ? 'You ran' : verb}</span>
        <span className="truncate font-mono text-xs text-muted">{title}</span>
        {state === 'failed' && !isOpen && (
          <span className="min-w-1/3 flex-1 truncate text-xs text-bad">{headline(output, 200)}</span>
        )}
        <span className="ml-auto shrink-0 text-xs text-muted tabular-nums">
          {byUser === 'private' ? 'Kept from the model' : durationMs !== undefined && duration(durationMs)}
        </span>
        <ChevronRight
          className={`text-muted ${isOpen ? 'rotate-90' : 'opacity-0 group-hover:opacity-100 group-focus-visible:opacity-100'}`}
        />
      </button>
      {(isOpen || tail) && (
        // biome-ignore lint/a11y/noNoninteractiveTabindex: it must be scrollable from the keyboard
        <div tabIndex={0} className={FRAME}>
          {patch ? (
            <DiffView patch={patch} />
          ) : (
            <Output>
              {!tail && (subject !== title || !output) && (
                <span className="block text-muted">
                  <LongText text={subject} />
                </span>
              )}
              <LongText text={revealHidden((tail || output).replace(/\r\n?/g, '\n'))} />
            </Output>
          )}
        </div>
      )}
      <Images images={images} className="mx-1.5 my-1" />
    </div>
  );
}
