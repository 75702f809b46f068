import { Check, ChevronRight, Ellipsis, X } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { headline } from '../../shared/conversation.ts';
import { describeCall } from '../../shared/tool-text.ts';
import type { ToolItem } from '../../shared/transcript.ts';

const MARKS = {
  running: <Ellipsis role="img" aria-label="running" className="text-accent" />,
  done: <Check role="img" aria-label="done" className="text-good" />,
  failed: <X role="img" aria-label="failed" className="text-bad" />,
};

export function ToolRow({ call }: { call: ToolItem }): ReactNode {
  const [isOpen, setOpen] = useState(false);
  const { verb, subject } = describeCall(call);
  const glimpse =
    call.state === 'running' ? call.output.trimEnd().split('\n').at(-1) : call.state === 'failed' && call.output;
  return (
    <div data-tool className="-mx-1.5 [[data-tool]+&]:-mt-2.5">
      <button
        type="button"
        aria-expanded={isOpen}
        className="group flex h-6 w-full items-center gap-2 rounded px-1.5 text-left hover:bg-hover"
        onClick={() => setOpen(!isOpen)}
      >
        {MARKS[call.state]}
        <span className="font-medium">{verb}</span>
        <span className="truncate font-mono text-xs text-muted">{headline(subject, 200)}</span>
        {glimpse && !isOpen && (
          <span className="min-w-0 flex-1 truncate text-xs text-muted">{headline(glimpse, 200)}</span>
        )}
        <ChevronRight className={`ml-auto text-muted ${isOpen ? 'rotate-90' : 'opacity-0 group-hover:opacity-100'}`} />
      </button>
      {isOpen && (
        <pre className="mx-1.5 my-1 rounded-md border border-line bg-panel px-3 py-2 text-xs leading-5 wrap-anywhere whitespace-pre-wrap">
          <span className="block text-muted">{subject}</span>
          {call.output}
        </pre>
      )}
    </div>
  );
}
