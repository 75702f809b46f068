import { Info, MessageSquare } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { ProfileView } from '../../shared/profile.ts';
import { CheckButton } from '../doctor/check-button.tsx';
import { ContractPanel } from '../guard/contract-panel.tsx';
import { GuardTab } from '../guard/guard-tab.tsx';
import { useWindowVisits } from '../guard/use-window-visits.ts';
import { DetailBody, DetailHeader, StoredIn } from '../manager/panes.tsx';
import { startConversation } from '../manager/start-conversation.ts';
import { pier, useTopic } from '../pier.ts';
import { TasksTab } from '../tasks/tasks-tab.tsx';
import { HttpToolsTab } from '../tools/http-tools-tab.tsx';
import { ReviewPanel } from '../trust/review-panel.tsx';
import { Button } from '../ui/button.tsx';
import { usePlaceTab } from '../ui/place-tab.ts';
import { ProblemCard, Sentence } from '../ui/problem-card.tsx';
import { Remark } from '../ui/remark.tsx';
import { Tabs } from '../ui/tabs.tsx';
import { useAnswer } from '../ui/use-answer.ts';
import { useAttempt } from '../ui/use-attempt.ts';
import { TabForm, tabForm, useUnsavedTabs } from '../ui/use-edits.ts';
import { DefaultRow } from './default-row.tsx';
import { ProfileActions } from './profile-actions.tsx';
import { AdvancedTab } from './tabs/advanced-tab.tsx';
import { ExtensionsTab } from './tabs/extensions-tab.tsx';
import { GeneralTab } from './tabs/general-tab.tsx';
import { InstructionsTab } from './tabs/instructions-tab.tsx';
import { PreviewTab } from './tabs/preview-tab.tsx';
import { ServersTab } from './tabs/servers-tab.tsx';
import { VariablesTab } from './tabs/variables-tab.tsx';

const EDITORS = {
  General: GeneralTab,
  Instructions: InstructionsTab,
  Extensions: ExtensionsTab,
  MCP: ServersTab,
  Tools: HttpToolsTab,
  Limits: GuardTab,
  Tasks: TasksTab,
  Variables: VariablesTab,
  Advanced: AdvancedTab,
};
const PREVIEW = 'What will run';
const TABS = [...Object.keys(EDITORS), PREVIEW] as Tab[];

type Tab = keyof typeof EDITORS | typeof PREVIEW;

export function ProfilePage({ profile, askedTab }: { profile: ProfileView; askedTab?: string }): ReactNode {
  const { name, path = '', isReadable } = profile;
  /** Counts what changes a launch without changing the profile: a download or a deployment. */
  const [changes, setChanges] = useState(0);
  const onChanged = (): void => setChanges(changes + 1);
  const place = { section: 'profiles', id: name } as const;
  const [tab, show] = usePlaceTab(place, TABS, askedTab);
  // A tab may hold several forms, each named after a slash.
  const unsaved = [...new Set(useUnsavedTabs()(place).map((form) => form.replace(/\/.*/, '')))];
  const removal = useAttempt();
  const version = JSON.stringify([
    profile,
    changes,
    useWindowVisits(),
    useTopic('installs'),
    useTopic('trusted'),
    useTopic('gateways')?.map(({ revision }) => revision),
  ]);
  const { value: inspection } = useAnswer(() => pier.call('profiles.inspect', { name }), version);

  const found = [removal.problem, ...profile.problems, inspection?.problem];
  const problems = [
    ...new Map(found.flatMap((problem) => (problem && !problem.review ? [[problem.message, problem]] : []))).values(),
  ];
  const Editor = tab === PREVIEW ? undefined : EDITORS[tab];
  return (
    <>
      <DetailHeader title={name}>
        <CheckButton name={name} target={{ profile: name }} unsaved={unsaved} onShow={show} />
        <Button title="Makes it the default, and opens the quick prompt" onClick={() => void startConversation(name)}>
          <MessageSquare className="text-muted" /> <span className="max-lg:sr-only">Use in quick prompt</span>
        </Button>
        <ProfileActions name={name} attempt={removal} />
      </DetailHeader>
      {isReadable && <Tabs label="Profile" tabs={TABS} current={tab} unsaved={unsaved} onChange={show} />}
      <DetailBody key={tab}>
        {problems.map((problem) => (
          <ProblemCard key={problem.message} problem={problem} here={problem.place?.section === 'profiles'} />
        ))}
        {inspection?.problem?.review && <ReviewPanel scope={{ profile: name }} version={version} />}
        {inspection?.notices.map((notice) => (
          <Remark key={notice} icon={<Info />}>
            <Sentence text={notice} />
          </Remark>
        ))}
        {isReadable && tab === 'General' && <DefaultRow name={name} />}
        {isReadable && Editor && (
          <TabForm value={tabForm(place, tab)}>
            <Editor profile={profile} onDownloaded={onChanged} />
          </TabForm>
        )}
        {isReadable && !Editor && profile.guard && <ContractPanel profile={profile} onChanged={onChanged} />}
        {isReadable && !Editor && <PreviewTab inspection={inspection} />}
        {(!isReadable || tab === 'General') && <StoredIn path={path} />}
      </DetailBody>
    </>
  );
}
