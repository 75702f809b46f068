import { CalendarClock } from 'lucide-react';
import type { ReactNode } from 'react';
import { describeState, isFailure, type ScheduleView, schedulePlace } from '../../shared/schedule-view.ts';
import { DetailBody, DetailHeader, ListDetail } from '../manager/panes.tsx';
import { goTo, NEW, useTopic } from '../pier.ts';
import { Button } from '../ui/button.tsx';
import { EmptyState } from '../ui/empty-state.tsx';
import { RowMark } from '../ui/row-mark.tsx';
import { useUnsavedTabs } from '../ui/use-edits.ts';
import { ScheduleForm } from './schedule-form.tsx';
import { SchedulePage } from './schedule-page.tsx';

const addSchedule = (): void => goTo({ section: 'schedules', id: NEW });

function Mark({ schedule }: { schedule: ScheduleView }): ReactNode {
  const { problems, lastRun } = schedule;
  const state = describeState(schedule);
  const isUnsaved = useUnsavedTabs()(schedulePlace(schedule)).length > 0;
  return (
    <span className="flex items-center gap-1.5">
      {state !== 'On' && <span className="text-xs text-muted">{state}</span>}
      <RowMark isUnsaved={isUnsaved} hasProblem={problems.length > 0 || (lastRun && isFailure(lastRun.status))} />
    </span>
  );
}

function NoSchedules({ hasProfiles }: { hasProfiles: boolean }): ReactNode {
  return (
    <EmptyState
      icon={<CalendarClock />}
      title="No schedules yet"
      text="A schedule wakes a profile at set times while Pier is running, and carries on in the same conversation."
    >
      <Button look="primary" onClick={hasProfiles ? addSchedule : () => goTo({ section: 'profiles', id: NEW })}>
        {hasProfiles ? 'Add a schedule' : 'Add a profile first'}
      </Button>
    </EmptyState>
  );
}

export function SchedulesView({ id }: { id?: string }): ReactNode {
  const schedules = useTopic('schedules');
  const profiles = useTopic('profiles')?.filter(({ path }) => path);
  const hasProfiles = Boolean(profiles?.length);
  const isAdding = id === NEW && hasProfiles;
  const selected = isAdding ? undefined : (schedules?.find((schedule) => schedule.id === id) ?? schedules?.[0]);
  const rows = schedules?.map((schedule) => ({
    id: schedule.id,
    title: `${schedule.name} · ${schedule.profile}`,
    detail: schedule.when,
    mark: <Mark schedule={schedule} />,
  }));
  return (
    <ListDetail section="schedules" rows={profiles && rows} selected={selected?.id} addLabel="New schedule">
      {selected && <SchedulePage key={selected.id} schedule={selected} />}
      {!selected && !isAdding && <NoSchedules hasProfiles={hasProfiles} />}
      {isAdding && (
        <>
          <DetailHeader title="New schedule" />
          <DetailBody>
            <ScheduleForm />
          </DetailBody>
        </>
      )}
    </ListDetail>
  );
}
