import { Check } from 'lucide-react';
import type { ReactNode } from 'react';
import { TOUR } from '../../shared/tour.ts';
import { startConversation } from '../manager/start-conversation.ts';
import { useTopic } from '../pier.ts';
import { Button } from '../ui/button.tsx';

/** The next step after a first gateway, until there is a conversation. */
export function ReadyToAsk({ profile }: { profile: string }): ReactNode {
  if (!useTopic('conversations')?.every((conversation) => conversation.profile === TOUR)) return null;
  return (
    <div className="flex shrink-0 items-center gap-2 border-b border-line bg-panel py-2 pr-3 pl-6 short:hidden">
      <Check className="text-good" />
      <p className="mr-auto min-w-0 wrap-anywhere">The profile “{profile}” is ready.</p>
      <Button look="primary" onClick={() => void startConversation(profile)}>
        Start a conversation
      </Button>
    </div>
  );
}
