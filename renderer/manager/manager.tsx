import { SquarePen } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Place } from '../../shared/problem.ts';
import { BundlesView } from '../bundles/bundles-view.tsx';
import { ImportDrop } from '../bundles/import-drop.tsx';
import { GatewaysView } from '../gateways/gateways-view.tsx';
import { ConversationsView } from '../history/conversations-view.tsx';
import { InstallsView } from '../installs/installs-view.tsx';
import { NewReleaseMark } from '../installs/new-release-mark.tsx';
import { Palette } from '../palette/palette.tsx';
import { goTo, useTopic } from '../pier.ts';
import { ProfilesView } from '../profiles/profiles-view.tsx';
import { SchedulesView } from '../schedules/schedules-view.tsx';
import { SettingsView } from '../settings/settings-view.tsx';
import { Button } from '../ui/button.tsx';
import { capitalized } from '../ui/format.ts';
import { Logo } from '../ui/logo.tsx';
import { ProblemCard } from '../ui/problem-card.tsx';
import { SHORTCUTS, useShortcut } from '../ui/shortcuts.ts';
import { UndoOffers } from '../ui/undo.tsx';
import { useFocusKeeper } from '../ui/use-focus-keeper.ts';
import { WarningLine } from '../ui/warning-line.tsx';
import { UsageView } from '../usage/usage-view.tsx';
import { UserPiDialog } from '../welcome/user-pi-offer.tsx';
import { SECTION_ICONS } from './sections.ts';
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
  if (!place) return null;

  const View = VIEWS[place.section];
  return (
    <div className="flex h-screen">
      <nav
        aria-label="Sections"
        className="flex w-48 shrink-0 max-lg:w-12 flex-col gap-0.5 border-r border-line bg-panel px-2 pb-2"
      >
        <div className="flex h-12 items-center gap-2 px-1.5 text-base font-semibold">
          <Logo className="size-5 shrink-0" /> <span className="max-lg:sr-only">Pier</span>
        </div>
        <Button title="New conversation" className="mb-2 w-full px-2!" onClick={() => void startConversation()}>
          <SquarePen className="mr-0.5 text-muted" /> <span className="max-lg:sr-only">New conversation</span>
        </Button>
        {Object.entries(SECTION_ICONS).map(([section, Icon]) => (
          <button
            key={section}
            type="button"
            aria-current={section === place.section ? 'page' : undefined}
            title={capitalized(section)}
            className="relative flex h-7 items-center gap-2 rounded-md px-2 font-medium text-muted hover:bg-hover aria-[current]:bg-selected aria-[current]:text-ink"
            onClick={() => goTo({ section: section as Place['section'] })}
          >
            <Icon /> <span className="max-lg:sr-only">{capitalized(section)}</span>
            {section === 'installs' && <NewReleaseMark />}
          </button>
        ))}
        <Palette />
      </nav>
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
