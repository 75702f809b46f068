import type { ReactNode } from 'react';
import type { ConversationSummary } from '../../shared/conversation.ts';

export function ConversationMenu(_props: { summary: ConversationSummary }): ReactNode {
  return null;
}
