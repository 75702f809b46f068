import { Clock, Ellipsis, RotateCw } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { headline } from '../../shared/conversation.ts';
import type { Transcript } from '../../shared/transcript.ts';
import { Button } from '../ui/button.tsx';
import { ItemView, Prompt, Remark } from './item-view.tsx';
import { useLogScroll } from './use-log-scroll.ts';

/** How much of a long conversation is drawn at first, and added by each "Show earlier". */
const PAGE = 100;

function Progress({ transcript: { running, items, retry, approvals } }: { transcript: Transcript }): ReactNode {
  if (retry) {
    return (
      <Remark icon={<RotateCw />}>
        Retrying ({retry.attempt} of {retry.maxAttempts}): {headline(retry.reason, 160)}
      </Remark>
    );
  }
  const last = items.at(-1);
  const speaksForItself =
    approvals.length > 0 || (last && 'state' in last && ['streaming', 'running'].includes(last.state));
  return running && !speaksForItself && <Remark icon={<Ellipsis />}>Working</Remark>;
}

/** Give it the conversation's id as its key. */
export function TranscriptView({ transcript }: { transcript: Transcript }): ReactNode {
  const { items, sending, queue } = transcript;
  const [first, setFirst] = useState(Math.max(items.length - PAGE, 0));
  const rows = [
    ...items.slice(first).map((item, index) => <ItemView key={`item ${first + index}`} item={item} />),
    sending !== undefined && <Prompt key="sending" text={sending} />,
    <Progress key="progress" transcript={transcript} />,
    ...queue.map((prompt, index) => (
      <Remark key={`queued ${index}`} icon={<Clock />}>
        Next: {headline(prompt, 160)}
      </Remark>
    )),
  ];
  return (
    <div
      ref={useLogScroll()}
      role="log"
      aria-label="Conversation"
      // biome-ignore lint/a11y/noNoninteractiveTabindex: it must be scrollable from the keyboard
      tabIndex={0}
      className="min-h-0 flex-auto overflow-y-auto -outline-offset-2"
    >
      <div className="mx-auto flex max-w-3xl flex-col gap-3 p-4">
        {first > 0 && (
          <Button look="quiet" className="self-center" onClick={() => setFirst(Math.max(first - PAGE, 0))}>
            Show earlier
          </Button>
        )}
        {rows}
      </div>
    </div>
  );
}
