import { MessageSquare } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { ProfileView } from '../../shared/profile.ts';
import { type ProfilePart, partsOf, TAB_NAMES, tabOf, wayTo } from '../../shared/profile-parts.ts';
import { CheckButton } from '../doctor/check-button.tsx';
import { VerifyPanel } from '../guard/verify-panel.tsx';
import { DetailBody, DetailHeader, StoredIn } from '../manager/panes.tsx';
import { startConversation } from '../manager/start-conversation.ts';
import { useAction } from '../palette/actions.ts';
import { Button } from '../ui/button.tsx';
import { usePlaceTab } from '../ui/place-tab.ts';
import { Tabs } from '../ui/tabs.tsx';
import { useAttempt } from '../ui/use-attempt.ts';
import { TabForm, tabForm, useUnsavedTabs } from '../ui/use-edits.ts';
import { PartHeading } from './part-heading.tsx';
import { PartList } from './part-list.tsx';
import { EDITORS } from './parts/editors.ts';
import { ProfileActions } from './profile-actions.tsx';
import { ProfileNotices } from './profile-notices.tsx';
import { useInspection } from './use-inspection.ts';

const PARTS = TAB_NAMES.flatMap((tab) => [tab, ...partsOf(tab)]);

function PartAction({ part, onShow }: { part: ProfilePart; onShow(part: string): void }): ReactNode {
  useAction(`Go to ${wayTo(part)}`, () => onShow(part));
  return null;
}

export function ProfilePage({ profile, askedPart }: { profile: ProfileView; askedPart?: string }): ReactNode {
  const { name, path = '', isReadable } = profile;
  const place = { section: 'profiles', id: name } as const;
  const [part, show] = usePlaceTab(place, PARTS, askedPart);
  const [left, setLeft] = useState<string>();
  const unsaved = useUnsavedTabs()(place);
  const removal = useAttempt();
  const { inspection, version, refresh } = useInspection(profile);

  const tab = tabOf(part);
  const listed = partsOf(tab).find((one) => one === part);
  const Editor = EDITORS[part];
  const open = (next: string, from?: string): void => {
    setLeft(from);
    show(next);
  };
  return (
    <>
      <DetailHeader title={name}>
        <CheckButton name={name} target={{ profile: name }} unsaved={unsaved} onShow={open} />
        <Button
          title="Start a conversation: makes it the default, and opens the quick prompt"
          onClick={() => void startConversation(name)}
        >
          <MessageSquare className="text-muted" /> <span className="max-lg:sr-only">Start a conversation</span>
        </Button>
        <ProfileActions name={name} attempt={removal} />
      </DetailHeader>
      {isReadable && (
        <>
          <Tabs label="Profile" tabs={TAB_NAMES} current={tab} unsaved={unsaved.map(tabOf)} onChange={open} />
          {PARTS.map((one) => (
            <PartAction key={one} part={one} onShow={open} />
          ))}
        </>
      )}
      <DetailBody key={part}>
        {isReadable && listed && <PartHeading part={listed} onBack={() => open(tab, part)} />}
        <ProfileNotices
          {...{ name, inspection, version, part }}
          problems={[removal.problem, ...profile.problems]}
          onShow={open}
        />
        {isReadable && (
          <TabForm value={tabForm(place, part)}>
            {Editor ? (
              <Editor profile={profile} inspection={inspection} onLaunchChanged={refresh} />
            ) : (
              <PartList profile={profile} parts={partsOf(tab)} unsaved={unsaved} left={left} onOpen={open} />
            )}
            {part === 'Limits' && <VerifyPanel name={name} isUnsaved={unsaved.length > 0} />}
          </TabForm>
        )}
        {(!isReadable || part === 'Advanced') && <StoredIn path={path} />}
      </DetailBody>
    </>
  );
}
