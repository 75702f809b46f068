import { type ReactNode, useState } from 'react';
import type { ConversationSnapshot } from '../../shared/conversation.ts';
import { habitIn } from '../../shared/prompt.ts';
import type { Page } from '../../shared/transcript.ts';
import { pier } from '../pier.ts';
import { Button } from '../ui/button.tsx';
import { ProblemCard } from '../ui/problem-card.tsx';
import { useAttempt } from '../ui/use-attempt.ts';
import { ItemView, PromptBubble } from './item-view.tsx';
import { Progress } from './progress.tsx';
import { useLogScroll } from './use-log-scroll.ts';

/** How much of a long conversation is drawn at first, and added by each "Show earlier". */
const FIRST_ITEMS = 30;
const MORE_ITEMS = 100;

function Log({ conversation: { id, cwd, transcript } }: { conversation: ConversationSnapshot }): ReactNode {
  const { items, sending } = transcript;
  const [fetched, setFetched] = useState<Page>({ items: [], earlier: transcript.earlier });
  /** The index of the first item drawn. Those that were fetched count down from 0, so that no key changes. */
  const [first, setFirst] = useState(Math.max(items.length - FIRST_ITEMS, 0));
  const { run, problem } = useAttempt();

  const oldest = -fetched.items.length;
  const start = Math.max(Math.min(first, items.length - 1), oldest);
  const showEarlier = (): void =>
    run(async () => {
      if (fetched.earlier && start - MORE_ITEMS < oldest) {
        const page = await pier.call('conversations.earlier', { conversation: id, before: fetched.earlier });
        setFetched({ ...page, items: [...page.items, ...fetched.items] });
      }
      setFirst(start - MORE_ITEMS);
    });

  return (
    <div className="mx-auto flex max-w-3xl flex-col gap-3 p-4">
      {problem && <ProblemCard problem={problem} />}
      {(start > oldest || fetched.earlier) && (
        <Button look="quiet" className="self-center [overflow-anchor:none]" onClick={showEarlier}>
          Show earlier
        </Button>
      )}
      {[...fetched.items, ...items].slice(start - oldest).map((item, index) => (
        <ItemView key={start + index} item={item} conversation={id} cwd={cwd} />
      ))}
      {sending && !habitIn(sending) && <PromptBubble text={sending} />}
      <Progress transcript={transcript} />
    </div>
  );
}

/** Give it the conversation's id as its key. */
export function TranscriptView({ conversation }: { conversation: ConversationSnapshot }): ReactNode {
  return (
    <div
      ref={useLogScroll()}
      role="log"
      aria-label="Conversation"
      // biome-ignore lint/a11y/noNoninteractiveTabindex: it must be scrollable from the keyboard
      tabIndex={0}
      // Without the gutter, each change is laid out at two widths, and so none of the earlier layout is kept.
      className="min-h-0 flex-auto overflow-y-auto -outline-offset-2 [scrollbar-gutter:stable]"
    >
      <div>
        {/* The earlier pages of a file that was read anew may be another branch's. */}
        <Log key={conversation.transcript.restorations} conversation={conversation} />
      </div>
    </div>
  );
}
