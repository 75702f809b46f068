import { type ReactNode, useState } from 'react';
import { type ContractCheck, type Deployment, describeDeployment } from '../../shared/conformance.ts';
import { ActionButton } from '../palette/action-button.tsx';
import { pier } from '../pier.ts';
import type { PartProps } from '../profiles/parts/use-profile-form.ts';
import { Busy } from '../ui/busy.tsx';
import { BOX, Group, LIST } from '../ui/choices.tsx';
import { DiffView } from '../ui/diff-view.tsx';
import { FailureCard } from '../ui/failure-card.tsx';
import { FoldedText } from '../ui/folded-text.tsx';
import { folderName } from '../ui/format.ts';
import { ProblemCard } from '../ui/problem-card.tsx';
import { useAnswer } from '../ui/use-answer.ts';
import { useAttempt } from '../ui/use-attempt.ts';
import { StandingMark } from './standing-mark.tsx';
import { useWindowVisits } from './use-window-visits.ts';

function CheckRow({ label, path, fault }: ContractCheck): ReactNode {
  return (
    <li className="flex gap-2 px-2.5 py-1.5 leading-5">
      <StandingMark standing={fault ? 'gap' : 'holds'} />
      <span className="w-28 shrink-0 font-medium narrow:w-20">{label}</span>
      <span className={`min-w-0 wrap-anywhere select-text ${fault ? '' : 'text-muted'}`}>
        {fault ? `${fault.message} ${fault.hint}` : path}
      </span>
    </li>
  );
}

interface WorkspaceProps {
  deployment: Deployment;
  canDeploy: boolean;
  onDeploy(): void;
  onWithdraw(): void;
}

function Workspace({ deployment, canDeploy, onDeploy, onWithdraw }: WorkspaceProps): ReactNode {
  const { workspace, state, isDeployed, diff } = deployment;
  const verb = state === 'foreign' ? 'Replace' : 'Deploy';
  return (
    <div className={BOX}>
      <div className="flex items-center gap-2 px-2.5 py-1.5">
        <div className="mr-auto min-w-0">
          <p className="wrap-anywhere select-text">{workspace}</p>
          <p role="status" className={`text-xs ${isDeployed && state !== 'current' ? 'text-warn' : 'text-muted'}`}>
            {describeDeployment(deployment)}
          </p>
        </div>
        {isDeployed && (
          <ActionButton
            look="quiet"
            action={`Withdraw the contract from ${folderName(workspace)}`}
            onClick={onWithdraw}
          >
            Withdraw
          </ActionButton>
        )}
        {!(isDeployed && state === 'current') && (
          <ActionButton
            action={`${verb} the contract in ${folderName(workspace)}`}
            disabled={!canDeploy}
            onClick={onDeploy}
          >
            {verb}
          </ActionButton>
        )}
      </div>
      {diff && state !== 'missing' && <DiffView patch={diff} />}
    </div>
  );
}

/** A guarded profile's dry run, and its launch.json against each workspace's. */
export function ContractPanel({ profile, onChanged }: PartProps & { onChanged(): void }): ReactNode {
  const { name } = profile;
  const [chosen, setChosen] = useState<string>();
  const [changes, setChanges] = useState(0);
  const attempt = useAttempt();
  const version = JSON.stringify([profile, chosen, changes, useWindowVisits()]);
  const { value: dryRun, problem } = useAnswer(() => pier.call('guards.dryRun', { name, workspace: chosen }), version);
  const change = (call: () => Promise<unknown>): void =>
    attempt.run(async () => {
      await call();
      setChanges(changes + 1);
      onChanged();
    });
  const choose = async (): Promise<void> => setChosen((await pier.call('desktop.chooseFolder', {})) ?? chosen);

  if (!dryRun) return problem ? <ProblemCard problem={problem} here /> : <Busy>Checking its paths…</Busy>;
  return (
    <>
      <Group label="Dry run">
        <ul className={LIST}>
          {dryRun.checks.map((check, index) => (
            <CheckRow key={index} {...check} />
          ))}
        </ul>
      </Group>
      <Group
        label="Contract"
        help="Deploy writes it to .pi/launch.json in a workspace: a folder where it will run. The profile then starts only while that is current."
      >
        <div className={BOX}>
          <FoldedText name="launch.json">{dryRun.launchJson}</FoldedText>
        </div>
        {dryRun.deployments.map((deployment) => {
          const site = { name, workspace: deployment.workspace };
          return (
            <Workspace
              key={deployment.workspace}
              deployment={deployment}
              canDeploy={dryRun.ok}
              onDeploy={() =>
                change(() => pier.call('guards.deploy', { ...site, replace: deployment.state === 'foreign' }))
              }
              onWithdraw={() => change(() => pier.call('guards.withdraw', site))}
            />
          );
        })}
        {attempt.problem && <FailureCard problem={attempt.problem} />}
        <ActionButton action="Choose a workspace to deploy to" onClick={() => void choose()}>
          Choose a workspace…
        </ActionButton>
      </Group>
    </>
  );
}
