import { CirclePause, Pause, Play, Square, Zap } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { Schedule } from '../../shared/schedule.ts';
import { type ScheduleRef, type ScheduleView, schedulePlace } from '../../shared/schedule-view.ts';
import { DetailBody, DetailHeader, StoredIn } from '../manager/panes.tsx';
import { ActionButton } from '../palette/action-button.tsx';
import { pier } from '../pier.ts';
import { ProfileLink } from '../profiles/profile-link.tsx';
import { DeleteButton } from '../ui/delete-button.tsx';
import { FactList } from '../ui/fact-list.tsx';
import { ProblemCard } from '../ui/problem-card.tsx';
import { Remark } from '../ui/remark.tsx';
import { Tabs } from '../ui/tabs.tsx';
import { offerUndo } from '../ui/undo.tsx';
import { useAttempt } from '../ui/use-attempt.ts';
import { dropEdits, TabForm, tabForm, useUnsavedTabs } from '../ui/use-edits.ts';
import { compact, dollars } from '../usage/figures.ts';
import { listMoments, useNextRuns } from './next-runs.ts';
import { RunList } from './run-list.tsx';
import { ScheduleForm } from './schedule-form.tsx';

const TABS = ['Runs', 'Settings'] as const;

async function remove(ref: ScheduleRef): Promise<void> {
  const place = schedulePlace(ref);
  const { token } = await pier.call('schedules.remove', ref);
  dropEdits(place);
  offerUndo({ text: `Deleted the schedule “${ref.name}”. Its conversations stay.`, token, place });
}

function Summary({ schedule, fields }: { schedule: ScheduleView; fields: Schedule }): ReactNode {
  const { when, nextAt, today, isPaused, activity } = schedule;
  const { value: preview } = useNextRuns(fields, nextAt);
  const outOf = (limit: number, format: (amount: number) => string): string => (limit ? ` of ${format(limit)}` : '');
  const next = nextAt ? listMoments(preview?.next ?? [nextAt]) : isPaused && 'None while it is paused';
  const facts = {
    Profile: <ProfileLink name={schedule.profile} />,
    When: when,
    'Next runs': next,
    Now: activity === 'waiting' && 'Waiting for other schedules to finish',
    'Used today': `${compact(today.tokens)}${outOf(fields.daily_tokens, compact)} tokens · ${dollars(today.cost)}${outOf(fields.daily_cost, dollars)}`,
  };
  return <FactList facts={facts} />;
}

export function SchedulePage({ schedule }: { schedule: ScheduleView }): ReactNode {
  const { profile, name, path, fields, isPaused, pausedBecause, activity } = schedule;
  const ref = { profile, name };
  const place = schedulePlace(ref);
  const [chosen, setTab] = useState<(typeof TABS)[number]>('Runs');
  const tab = fields ? chosen : 'Runs';
  const unsaved = useUnsavedTabs()(place);
  const { problem, runAlongside: act } = useAttempt();
  const removal = useAttempt();
  const problems = [problem ?? [], removal.problem ?? [], schedule.problems].flat();
  const toggle = isPaused ? 'Resume' : 'Pause';
  const isIdle = activity === 'idle';
  return (
    <>
      <DetailHeader title={name}>
        <ActionButton
          action={isIdle ? 'Wake schedule now' : 'Stop the scheduled run'}
          title={isIdle ? 'Wake now' : 'Stop'}
          disabled={isIdle && !fields}
          onClick={() => act(() => (isIdle ? pier.call('schedules.wake', ref) : pier.call('schedules.stop', ref)))}
        >
          {isIdle ? <Zap className="text-muted" /> : <Square className="text-muted" />}
          <span className="narrow:sr-only">{isIdle ? 'Wake now' : 'Stop'}</span>
        </ActionButton>
        <ActionButton
          action={`${toggle} schedule`}
          disabled={isPaused && !fields}
          onClick={() => act(() => pier.call('schedules.pause', { ...ref, isPaused: !isPaused }))}
        >
          {isPaused ? <Play className="text-muted" /> : <Pause className="text-muted" />} {toggle}
        </ActionButton>
        <DeleteButton label="Delete schedule" isBusy={removal.isBusy} onClick={() => removal.run(() => remove(ref))} />
      </DetailHeader>
      {fields && <Tabs label="Schedule" tabs={TABS} current={tab} unsaved={unsaved} onChange={setTab} />}
      <DetailBody key={tab}>
        {problems.map((one, index) => (
          <ProblemCard key={index} problem={one} here={one.place?.section === 'schedules'} />
        ))}
        {pausedBecause && (
          <Remark icon={<CirclePause className="text-warn" />}>
            Pier paused this schedule, because {pausedBecause}. Resume it once the cause is mended.
          </Remark>
        )}
        {tab === 'Runs' && fields && <Summary schedule={schedule} fields={fields} />}
        {tab === 'Runs' && <RunList schedule={schedule} />}
        {tab === 'Settings' && (
          <TabForm value={tabForm(place, tab)}>
            <ScheduleForm schedule={schedule} />
          </TabForm>
        )}
        {(tab === 'Settings' || !fields) && <StoredIn path={path} />}
      </DetailBody>
    </>
  );
}
