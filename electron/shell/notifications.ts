import { Notification } from 'electron';
import type { PierEvent } from '../../shared/events.ts';
import { receiptLine } from '../../shared/receipts.ts';
import { headline } from '../../shared/text.ts';
import { describeCall, revealHidden, withoutHidden } from '../../shared/tool-text.ts';
import { lastReplyText, lastTurn } from '../../shared/transcript.ts';
import type { Conversation } from '../conversations/conversation.ts';
import type { Conversations } from '../conversations/conversations.ts';

export function notify(title: string, text: string, onClick: () => void): Notification | undefined {
  if (!Notification.isSupported()) return undefined;
  // Linux notification servers read the body as markup.
  const body =
    process.platform === 'linux' ? text.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('>', '&gt;') : text;
  const notification = new Notification({ title: withoutHidden(title), body: withoutHidden(body) }).on(
    'click',
    onClick,
  );
  notification.show();
  return notification;
}

function newsOf(conversation: Conversation, event: PierEvent): { lead: string; text: string } | undefined {
  if (event.type === 'approval_requested') {
    const { verb, subject } = describeCall(event.approval);
    return { lead: 'Approval needed', text: `${verb} ${subject}` };
  }
  if (event.type === 'question_asked') return { lead: 'Question', text: event.question.title };
  // A turn that a queued prompt follows is not the end yet, and one that the user stopped is no news.
  if (event.type !== 'settled' || event.status === 'aborted' || conversation.summary.state !== 'unread')
    return undefined;
  const turn = lastTurn(conversation.transcript.items);
  const receipts = turn.flatMap((item) => (item.kind === 'receipt' ? [`✓ ${receiptLine(item)}`] : []));
  const targets = turn.flatMap((item) => (item.kind === 'proposal' ? [revealHidden(headline(item.target))] : []));
  const words = event.problem
    ? `${event.problem.message} ${event.problem.hint}`
    : lastReplyText(conversation.transcript.items);
  // The title tells a receipt from a reply that imitates one.
  const outcome = targets.length > 0 ? 'Proposal waiting' : receipts.length > 0 ? 'Receipt' : 'Done';
  return {
    lead: event.problem ? 'Failed' : outcome,
    text: [...receipts, ...targets.map((target) => `Proposed: ${target}`), headline(words, 160)]
      .filter(Boolean)
      .join(' · '),
  };
}

/** Tells of a turn that ends or needs an approval while nobody is looking at it. */
export function notifyOfTurns(conversations: Conversations, open: (conversation: string) => void): void {
  /** Held, since a notification that is collected loses its click. Each conversation shows only its latest. */
  const shown = new Map<Conversation, Notification | undefined>();
  const withdraw = (conversation: Conversation): void => {
    shown.get(conversation)?.close();
    shown.delete(conversation);
  };

  conversations.events.subscribe((conversation, event) => {
    const news = conversation.isInView ? undefined : newsOf(conversation, event);
    if (!news) return;
    withdraw(conversation);
    const title = `${news.lead}: ${headline(conversation.summary.title, 50)}`;
    shown.set(
      conversation,
      notify(title, headline(news.text, 160), () => open(conversation.id)),
    );
  });
  conversations.changed.subscribe(() => {
    for (const conversation of shown.keys()) {
      if (['idle', 'working'].includes(conversation.summary.state)) withdraw(conversation);
    }
  });
}
