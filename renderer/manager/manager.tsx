import type { ReactNode } from 'react';
import type { Place } from '../../shared/place.ts';
import { BundlesView } from '../bundles/bundles-view.tsx';
import { ImportDrop } from '../bundles/import-drop.tsx';
import { GatewaysView } from '../gateways/gateways-view.tsx';
import { ConversationsView } from '../history/conversations-view.tsx';
import { InstallsView } from '../installs/installs-view.tsx';
import { useTopic } from '../pier.ts';
import { ProfilesView } from '../profiles/profiles-view.tsx';
import { SchedulesView } from '../schedules/schedules-view.tsx';
import { SettingsView } from '../settings/settings-view.tsx';
import { useZoomKeys } from '../settings/zoom.ts';
import { ProblemCard } from '../ui/problem-card.tsx';
import { SHORTCUTS, useShortcut } from '../ui/shortcuts.ts';
import { UndoOffers } from '../ui/undo.tsx';
import { useFocusKeeper } from '../ui/use-focus-keeper.ts';
import { WarningLine } from '../ui/warning-line.tsx';
import { UsageView } from '../usage/usage-view.tsx';
import { UserPiDialog } from '../welcome/user-pi-offer.tsx';
import { Sidebar } from './sidebar.tsx';
import { startConversation } from './start-conversation.ts';

const VIEWS: Record<Place['section'], (props: { id?: string }) => ReactNode> = {
  conversations: ConversationsView,
  profiles: ProfilesView,
  gateways: GatewaysView,
  bundles: BundlesView,
  installs: InstallsView,
  schedules: SchedulesView,
  usage: UsageView,
  settings: SettingsView,
};

export function Manager(): ReactNode {
  const place = useTopic('place');
  const problems = useTopic('status')?.problems ?? [];
  useShortcut(SHORTCUTS.newConversation, () => void startConversation());
  useFocusKeeper();
  useZoomKeys();
  if (!place) return null;

  const View = VIEWS[place.section];
  return (
    <div className="flex h-screen">
      <Sidebar current={place.section} />
      <main className="flex min-w-0 flex-1 flex-col">
        {problems.map((problem) =>
          problem.code === 'key' ? (
            <WarningLine key={problem.message} problem={problem} />
          ) : (
            <div key={problem.message} className="border-b border-line p-2">
              <ProblemCard problem={problem} here={problem.place?.section === place.section} />
            </div>
          ),
        )}
        <View id={place.id} />
        <UndoOffers />
        <UserPiDialog />
        <ImportDrop />
      </main>
    </div>
  );
}
