import { MessagesSquare } from 'lucide-react';
import type { ReactNode } from 'react';
import type { ConversationSummary } from '../../shared/conversation.ts';
import { ConversationDetail } from '../conversation/conversation-detail.tsx';
import { ListDetail } from '../manager/panes.tsx';
import { startConversation } from '../manager/start-conversation.ts';
import { useTopic } from '../pier.ts';
import { Button } from '../ui/button.tsx';
import { EmptyState } from '../ui/empty-state.tsx';
import { shortMoment } from '../ui/format.ts';
import { chordLabel } from '../ui/kbd.tsx';
import { Welcome } from '../welcome/welcome.tsx';

const MARKS: Record<ConversationSummary['state'], ReactNode> = {
  idle: null,
  working: <span className="shrink-0 text-xs text-accent">Working</span>,
  'needs-you': <span className="shrink-0 text-xs font-medium text-warn">Needs you</span>,
  unread: <span role="img" aria-label="Unread" className="size-2 shrink-0 rounded-full bg-accent" />,
};

function NothingSelected({ hasAny }: { hasAny: boolean }): ReactNode {
  const settings = useTopic('settings');
  const gateways = useTopic('gateways');
  if (!settings || !gateways) return null;
  const hotkey = `Press ${chordLabel(settings.hotkey).replaceAll(' ', '+')} anywhere to ask pi.`;
  if (gateways.length === 0) return <Welcome hotkey={hotkey} />;
  if (hasAny) {
    const text = 'Read it, answer what it is waiting for, or carry it on.';
    return <EmptyState icon={<MessagesSquare />} title="Choose a conversation" text={text} />;
  }
  return (
    <EmptyState icon={<MessagesSquare />} title="No conversations yet" text={hotkey}>
      <Button look="primary" onClick={() => void startConversation()}>
        Open the quick prompt
      </Button>
    </EmptyState>
  );
}

export function ConversationsView({ id }: { id?: string }): ReactNode {
  const conversations = useTopic('conversations');
  const selected = conversations?.find((conversation) => conversation.id === id);
  const rows = conversations?.map(({ id, title, profile, updatedAt, state }) => ({
    id,
    title,
    detail: `${profile} · ${shortMoment(updatedAt)}`,
    mark: MARKS[state],
  }));
  // Nothing is selected unasked, because showing a conversation marks it as read.
  return (
    <ListDetail section="conversations" rows={rows} selected={id}>
      {selected ? (
        <ConversationDetail key={selected.id} summary={selected} />
      ) : (
        <NothingSelected hasAny={Boolean(rows?.length)} />
      )}
    </ListDetail>
  );
}
