import { Check, History, KeyRound } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { BundleView } from '../../shared/bundle.ts';
import type { ProjectPlan, ProjectStep } from '../../shared/exports.ts';
import { listed } from '../../shared/text.ts';
import { revealHidden } from '../../shared/tool-text.ts';
import { pier } from '../pier.ts';
import { shownText } from '../trust/reviewed-files.tsx';
import { Button } from '../ui/button.tsx';
import { BOX } from '../ui/choices.tsx';
import { Dialog, DialogActions, DialogBody } from '../ui/dialog.tsx';
import { FailureCard } from '../ui/failure-card.tsx';
import { FoldedText } from '../ui/folded-text.tsx';
import { Remark } from '../ui/remark.tsx';
import { useAnswer } from '../ui/use-answer.ts';
import { useAttempt } from '../ui/use-attempt.ts';

const ACTIONS: Record<ProjectStep['action'], { mark: string; otherwise: string }> = {
  create: { mark: 'New', otherwise: 'It is too long to show, or is not text.' },
  extend: { mark: 'Added to', otherwise: '' },
  replace: { mark: 'Replaced', otherwise: 'It is too long to show, or is not text.' },
  keep: { mark: 'Up to date', otherwise: 'The project has this already.' },
  skip: { mark: 'Left out', otherwise: 'Pier never writes this file into a project.' },
};

async function planInstall(bundle: string, folder: string): Promise<ProjectPlan> {
  const steps: ProjectStep[] = [];
  const plan = await pier.call('exports.planInstall', { bundle, folder }, { onUpdate: (step) => steps.push(step) });
  return { ...plan, steps };
}

function Plan({ plan: { steps, backups, variables } }: { plan: ProjectPlan }): ReactNode {
  return (
    <>
      <div className={BOX}>
        {steps.map(({ path, action, text }) => (
          <FoldedText key={path} name={revealHidden(path)} mark={ACTIONS[action].mark}>
            {shownText(text ?? ACTIONS[action].otherwise)}
          </FoldedText>
        ))}
      </div>
      {backups && <Remark icon={<History />}>What gives way is first copied to {backups}.</Remark>}
      {variables.length > 0 && (
        <Remark icon={<KeyRound />}>No key is written. Set {listed(variables)} before you start pi there.</Remark>
      )}
    </>
  );
}

export function ProjectDialog({ bundle: { id }, onClose }: { bundle: BundleView; onClose(): void }): ReactNode {
  const [folder, setFolder] = useState<string>();
  const [installed, setInstalled] = useState<string>();
  const answer = useAnswer(async () => (folder ? planInstall(id, folder) : undefined), folder);
  const attempt = useAttempt();
  const [plan, problem] = [answer.value, attempt.problem ?? answer.problem];
  const isUpToDate = plan?.steps.every(({ action }) => action === 'keep' || action === 'skip');
  const isDone = isUpToDate || (plan && installed === plan.digest);

  const choose = async (): Promise<void> => {
    setFolder((await pier.call('desktop.chooseFolder', {})) ?? folder);
    answer.retry();
  };
  const install = async (): Promise<void> => {
    if (!folder || !plan) return;
    await pier.call('exports.install', { bundle: id, folder, digest: plan.digest }).catch((error) => {
      answer.retry();
      throw error;
    });
    setInstalled(plan.digest);
  };
  return (
    <Dialog title={`Install ${id} into a project`} onClose={onClose}>
      <DialogBody>
        <p className="text-muted">
          For a pi that is started in that folder without Pier. The bundle’s code goes along, and runs if pi trusts that
          folder, so read it first.
        </p>
        <div className="flex items-center justify-between gap-3">
          <span className={`wrap-anywhere ${folder ? 'font-medium' : 'text-muted'}`}>
            {folder ?? 'No project chosen'}
          </span>
          <Button data-first onClick={() => attempt.run(choose)}>
            Choose a project…
          </Button>
        </div>
        {plan && <Plan plan={plan} />}
        {problem && <FailureCard problem={problem} />}
      </DialogBody>
      <DialogActions>
        <p role="status" className="mr-auto flex items-center gap-1.5 text-muted">
          {isDone && <Check className="text-good" />}
          {isDone && (isUpToDate ? 'The project is up to date.' : 'Installed.')}
        </p>
        <Button
          look="primary"
          aria-busy={attempt.isBusy}
          disabled={!plan}
          onClick={isDone ? onClose : () => attempt.run(install)}
        >
          {isDone ? 'Done' : 'Install'}
        </Button>
      </DialogActions>
    </Dialog>
  );
}
