import { Compass, ShieldCheck } from 'lucide-react';
import type { ReactNode } from 'react';
import { TOUR } from '../../shared/tour.ts';
import { CONFORMANCE, ConformancePage } from '../guard/conformance-page.tsx';
import { ListDetail } from '../manager/panes.tsx';
import { startConversation } from '../manager/start-conversation.ts';
import { ActionButton } from '../palette/action-button.tsx';
import { goTo, NEW, useTopic } from '../pier.ts';
import { Button } from '../ui/button.tsx';
import { EmptyState } from '../ui/empty-state.tsx';
import { splitTab } from '../ui/place-tab.ts';
import { RowMark } from '../ui/row-mark.tsx';
import { useUnsavedTabs } from '../ui/use-edits.ts';
import { describeProfile } from './describe-profile.ts';
import { NewProfile } from './new-profile.tsx';
import { ProfilePage } from './profile-page.tsx';

function TourPage(): ReactNode {
  return (
    <EmptyState
      icon={<Compass />}
      title="The Tour"
      text="A live turn with real pi and real tools in a scratch folder. Its replies are scripted, so it needs no account."
    >
      <Button look="primary" onClick={() => void startConversation(TOUR)}>
        Take the Tour
      </Button>
      <Button onClick={() => goTo({ section: 'profiles', id: NEW })}>Add a profile</Button>
    </EmptyState>
  );
}

export function ProfilesView({ id: placeId }: { id?: string }): ReactNode {
  const { id, tab } = splitTab(placeId);
  const profiles = useTopic('profiles');
  const installs = useTopic('installs');
  const defaultName = useTopic('settings')?.profile;
  const unsavedTabs = useUnsavedTabs();
  const selected =
    id === NEW || id === CONFORMANCE ? undefined : (profiles?.find(({ name }) => name === id) ?? profiles?.[0]);
  const rows = profiles?.map((profile) => ({
    id: profile.name,
    title: profile.name,
    detail: describeProfile(profile, installs),
    mark: (
      <RowMark
        isDefault={profile.name === defaultName}
        isUnsaved={unsavedTabs({ section: 'profiles', id: profile.name }).length > 0}
        hasProblem={profile.problems.length > 0}
      />
    ),
  }));
  const footer = profiles?.some(({ path }) => path) && (
    <div className="mt-2 border-t border-line pt-2">
      <ActionButton
        action="Show the conformance of all profiles"
        look="quiet"
        aria-current={id === CONFORMANCE || undefined}
        className="w-full aria-[current]:bg-selected aria-[current]:text-ink"
        onClick={() => goTo({ section: 'profiles', id: CONFORMANCE })}
      >
        <ShieldCheck /> Conformance
      </ActionButton>
    </div>
  );
  return (
    <ListDetail section="profiles" rows={rows} selected={selected?.name} addLabel="New profile" footer={footer}>
      {!selected && (id === CONFORMANCE ? <ConformancePage /> : <NewProfile profiles={profiles ?? []} />)}
      {selected &&
        (selected.path ? <ProfilePage key={selected.name} profile={selected} askedPart={tab} /> : <TourPage />)}
    </ListDetail>
  );
}
