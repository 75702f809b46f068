import { type ReactNode, useEffect, useState } from 'react';
import type { ConversationSnapshot } from '../../shared/conversation.ts';
import { lastReplyText } from '../../shared/transcript.ts';
import { useAction } from '../palette/actions.ts';
import { pier } from '../pier.ts';
import { Button } from '../ui/button.tsx';
import { SHORTCUTS, useShortcut } from '../ui/shortcuts.ts';

/** Stop while a turn runs, and Copy when there is a reply. */
export function TurnActions({ conversation: { id, transcript } }: { conversation: ConversationSnapshot }): ReactNode {
  const [isCopied, setCopied] = useState(false);
  useEffect(() => {
    const timer = isCopied ? setTimeout(() => setCopied(false), 1500) : undefined;
    return () => clearTimeout(timer);
  }, [isCopied]);

  const text = lastReplyText(transcript.items);
  const stop = (): void => void pier.call('conversations.stop', { conversation: id });
  const copy = (): void => void pier.call('desktop.copy', { text }).then(() => setCopied(true));
  useShortcut(SHORTCUTS.stop, transcript.running ? stop : undefined);
  useShortcut(SHORTCUTS.copyReply, text ? copy : undefined);
  useAction('Stop the turn', transcript.running ? stop : undefined, SHORTCUTS.stop);
  useAction('Copy the last reply', text ? copy : undefined, SHORTCUTS.copyReply);

  if (transcript.running) {
    return (
      <Button look="quiet" chord={SHORTCUTS.stop} onClick={stop}>
        Stop
      </Button>
    );
  }
  return (
    text && (
      <Button look="quiet" chord={SHORTCUTS.copyReply} onClick={copy}>
        {isCopied ? 'Copied' : 'Copy'}
      </Button>
    )
  );
}
