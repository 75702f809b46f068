import { Clock, CornerDownRight, Pencil, X } from 'lucide-react';
import type { ReactNode } from 'react';
import type { ConversationSnapshot } from '../../shared/conversation.ts';
import { isCommand, type QueuedPrompt } from '../../shared/prompt.ts';
import { headline } from '../../shared/text.ts';
import { pier } from '../pier.ts';
import { Button } from '../ui/button.tsx';
import { putBack } from './drafts.ts';

function Row({ conversation, box, queued }: { conversation: string; box: string; queued: QueuedPrompt }): ReactNode {
  const { id, prompt, steers } = queued;
  const attached = prompt.images.length + prompt.files.length;
  const edit = async (): Promise<void> => {
    const taken = await pier.call('queue.take', { conversation, id });
    if (taken) putBack(box, [taken]);
    document.querySelector<HTMLElement>('[aria-label=Prompt]')?.focus();
  };
  return (
    <li className="flex items-center gap-2 pl-3 text-muted">
      {steers ? <CornerDownRight className="text-accent" /> : <Clock />}
      <span className="mr-auto truncate">
        {steers ? 'Steering' : 'Next'}: <span className="text-ink">{headline(prompt.text, 160)}</span>
        {attached > 0 && ` (${attached} attached)`}
      </span>
      <span className="flex shrink-0 text-xs">
        {!isCommand(prompt) && (
          <Button
            look="quiet"
            title={steers ? 'Send it after this turn' : 'Send it within this turn, after the tools that are running'}
            onClick={() => void pier.call('queue.steer', { conversation, id, steers: !steers })}
          >
            {steers ? 'Wait' : 'Steer'}
          </Button>
        )}
        <Button look="quiet" aria-label="Edit" title="Edit" onClick={() => void edit()}>
          <Pencil />
        </Button>
        <Button
          look="quiet"
          aria-label="Remove"
          title="Remove"
          onClick={() => void pier.call('queue.take', { conversation, id })}
        >
          <X />
        </Button>
      </span>
    </li>
  );
}

export function QueueList({
  conversation: { id, transcript },
  box,
}: {
  conversation: ConversationSnapshot;
  box: string;
}): ReactNode {
  if (transcript.queue.length === 0) return null;
  return (
    <ul aria-label="Queue" className="max-h-28 overflow-y-auto rounded-lg border border-line bg-panel p-0.5">
      {transcript.queue.map((queued) => (
        <Row key={queued.id} conversation={id} box={box} queued={queued} />
      ))}
    </ul>
  );
}
