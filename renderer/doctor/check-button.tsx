import { CircleCheck, CircleX, Stethoscope, TriangleAlert } from 'lucide-react';
import { type ReactNode, useEffect, useEffectEvent, useState } from 'react';
import type { Finding, Fix } from '../../shared/doctor.ts';
import { type Problem, problemOf } from '../../shared/problem.ts';
import { listed } from '../../shared/text.ts';
import { ActionButton } from '../palette/action-button.tsx';
import { pier } from '../pier.ts';
import { ModelBox } from '../profiles/model-box.tsx';
import { Busy } from '../ui/busy.tsx';
import { Button } from '../ui/button.tsx';
import { Dialog, DialogActions, DialogBody } from '../ui/dialog.tsx';
import { inPlainWords } from '../ui/field-names.ts';
import { Field } from '../ui/form.tsx';
import { OpenPlaceButton, ProblemCard, Sentence } from '../ui/problem-card.tsx';
import { useJob } from '../ui/use-job.ts';

const MARKS: Record<Finding['status'], ReactNode> = {
  ok: <CircleCheck role="img" aria-label="Passed" className="mt-0.5 text-good" />,
  warning: <TriangleAlert role="img" aria-label="Warning" className="mt-0.5 text-warn" />,
  failed: <CircleX role="img" aria-label="Failed" className="mt-0.5 text-bad" />,
};

/** A profile, or a gateway's models with the one to try first. */
type Target = { profile: string } | { models: string[]; first: string };

interface Props {
  name: string;
  target: Target;
  /** Its tabs or parts that have unsaved changes. */
  unsaved: string[];
  onShow(tab: string): void;
}

interface RowProps {
  finding: Finding;
  onFix(fix: Fix): void;
  onLeave(): void;
}

function FindingRow({ finding, onFix, onLeave }: RowProps): ReactNode {
  const { subject, status, detail, problem, fix } = finding;
  return (
    <li className="flex items-start gap-2.5">
      {MARKS[status]}
      <div className="min-w-0 flex-1 space-y-1 wrap-anywhere select-text">
        <p className={status === 'failed' ? 'font-medium' : ''}>
          {subject && `${subject}: `}
          <Sentence text={detail} />
        </p>
        {problem && (
          <p className="text-muted">
            <Sentence text={problem.hint} />
          </p>
        )}
        {problem?.details && <pre className="text-xs whitespace-pre-wrap text-muted">{problem.details}</pre>}
        {fix && (
          <Button look="primary" className="mt-1 max-w-full" onClick={() => onFix(fix)}>
            <span className="truncate">{fix.label}</span>
          </Button>
        )}
      </div>
      {problem && !fix && <OpenPlaceButton problem={problem} onOpen={onLeave} />}
    </li>
  );
}

function CheckDialog({ title, target, onClose }: { title: string; target: Target; onClose(): void }): ReactNode {
  const [model, setModel] = useState('first' in target ? target.first : '');
  const [problem, setProblem] = useState<Problem>();
  const job = useJob<Finding>();
  const check = (fix?: Fix, chosen: string = model): void => {
    setProblem(undefined);
    job
      .run(async (options) => {
        if (fix) await pier.call('doctor.fix', fix);
        return pier.call('doctor.run', 'profile' in target ? target : { model: chosen }, options);
      })
      .catch((error) => setProblem(problemOf(error)));
  };
  const choose = (chosen: string): void => {
    setModel(chosen);
    check(undefined, chosen);
  };
  const start = useEffectEvent(() => check());
  useEffect(() => start(), []);

  return (
    <Dialog title={title} onClose={onClose}>
      <DialogBody>
        {'models' in target && target.models.length > 1 && (
          <form
            onSubmit={(event) => {
              event.preventDefault();
              check();
            }}
          >
            <Field name="model" label="Model">
              {(control) => (
                <ModelBox {...control} models={target.models} value={model} onChange={setModel} onChoose={choose} />
              )}
            </Field>
          </form>
        )}
        <div className="min-h-20 space-y-3">
          <ul aria-label="Findings" aria-live="polite" className="space-y-3 empty:hidden">
            {job.updates.map((finding, index) => (
              <FindingRow key={index} finding={finding} onFix={check} onLeave={onClose} />
            ))}
          </ul>
          {job.isRunning && <Busy onCancel={job.cancel}>Sending a small request through pi…</Busy>}
          {problem && <ProblemCard problem={inPlainWords(problem)} here />}
        </div>
      </DialogBody>
      <DialogActions>
        <Button onClick={() => check()}>Check again</Button>
        <Button data-first onClick={onClose}>
          Done
        </Button>
      </DialogActions>
    </Dialog>
  );
}

export function CheckButton({ name, target, unsaved, onShow }: Props): ReactNode {
  const [stage, setStage] = useState<'asking' | 'checking'>();
  const [firstUnsaved] = unsaved;
  const title = `Check ${name}`;
  const close = (): void => setStage(undefined);
  const showChanges = (tab: string): void => {
    close();
    onShow(tab);
  };
  return (
    <>
      <ActionButton
        action="Check"
        title="Check: sends a real request, and names any fault"
        onClick={() => setStage(firstUnsaved ? 'asking' : 'checking')}
      >
        <Stethoscope className="text-muted" /> <span className="narrow:sr-only">Check</span>
      </ActionButton>
      {stage === 'asking' && firstUnsaved && (
        <Dialog title={title} onClose={close}>
          <DialogBody>
            <p>There are unsaved changes under {listed(unsaved)}. Check uses only what is saved.</p>
          </DialogBody>
          <DialogActions>
            <Button onClick={() => setStage('checking')}>Check without them</Button>
            <Button data-first look="primary" onClick={() => showChanges(firstUnsaved)}>
              Back to the changes
            </Button>
          </DialogActions>
        </Dialog>
      )}
      {stage === 'checking' && <CheckDialog title={title} target={target} onClose={close} />}
    </>
  );
}
