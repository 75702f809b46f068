import type { ReactNode } from 'react';
import { describeProgress, describeSource, type Install, type InstallJob } from '../../shared/install.ts';
import { ListDetail, type Row } from '../manager/panes.tsx';
import { NEW, useTopic } from '../pier.ts';
import { ProblemMark } from '../ui/problem-mark.tsx';
import { RowMark } from '../ui/row-mark.tsx';
import { InstallDetail, titleOf } from './install-detail.tsx';
import { NewInstall } from './new-install.tsx';
import { ReleaseDetail } from './release-detail.tsx';
import { useJobs } from './use-jobs.ts';

function installRow(install: Install, all: Install[]): Row {
  const { id, problem, isDefault } = install;
  const mark = <RowMark isDefault={isDefault} hasProblem={Boolean(problem)} />;
  return { id, title: titleOf(install), detail: describeSource(install, all), mark };
}

function releaseRow(version: string, job: InstallJob | undefined): Row {
  const row = { id: version, title: titleOf({ version }) };
  if (job?.problem) return { ...row, detail: 'Could not be installed', mark: <ProblemMark /> };
  if (job) return { ...row, detail: describeProgress(job.progress) };
  return { ...row, detail: 'Not installed', mark: <span className="text-xs font-medium text-accent">New</span> };
}

export function InstallsView({ id }: { id?: string }): ReactNode {
  const listed = useTopic('installs');
  const newer = useTopic('releases')?.newer;
  const jobs = useJobs();
  const jobFor = (version: string): InstallJob | undefined => jobs.find((job) => job.version === version);
  // A damaged install gives way to the job that mends it.
  const installs = listed?.filter((install) => !(install.problem && jobFor(install.id))) ?? [];
  const coming = [...new Set([...(newer ? [newer] : []), ...jobs.map(({ version }) => version)])].filter(
    (version) => !installs.some((install) => install.id === version),
  );
  const rows = [
    ...coming.map((version) => releaseRow(version, jobFor(version))),
    ...installs.map((install) => installRow(install, installs)),
  ];
  const current = installs.find(({ isDefault }) => isDefault);
  const selected = id === NEW ? undefined : (rows.find((row) => row.id === id) ?? current)?.id;
  const install = installs.find(({ id }) => id === selected);

  return (
    <ListDetail section="installs" rows={listed && rows} selected={selected} addLabel="New install">
      {install ? (
        <InstallDetail key={selected} install={install} previous={installs.find(({ wasDefault }) => wasDefault)} />
      ) : selected ? (
        <ReleaseDetail
          key={selected}
          version={selected}
          job={jobFor(selected)}
          since={selected === newer ? current?.version : undefined}
        />
      ) : (
        <NewInstall held={installs.map(({ id }) => id)} />
      )}
    </ListDetail>
  );
}
