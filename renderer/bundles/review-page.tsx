import { PackageOpen, ShieldCheck } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { BUNDLE_KINDS, type BundleReview } from '../../shared/bundle.ts';
import { counted, listed } from '../../shared/text.ts';
import { revealHidden } from '../../shared/tool-text.ts';
import { ActionButton } from '../palette/action-button.tsx';
import { goTo, pier } from '../pier.ts';
import { Tick } from '../ui/choices.tsx';
import { ProblemCard, Sentence } from '../ui/problem-card.tsx';
import { toggled } from '../ui/toggled.ts';
import { useAnswer } from '../ui/use-answer.ts';
import { useAttempt } from '../ui/use-attempt.ts';
import { cancelImport, finishImport } from './import-flow.ts';
import { shortOrigin } from './origins.ts';
import { GatewayChange, ProfileChanges } from './review-changes.tsx';
import { CodeRow } from './review-code.tsx';
import { DestinationFields } from './review-destination.tsx';
import { SecretRow } from './review-secret.tsx';
import { ReviewSection } from './review-section.tsx';

const idsOf = (items: { id: string }[]): string[] => items.map(({ id }) => id);

/** All that an import would do, and the one button that does it. */
export function ReviewPage({ first }: { first: BundleReview }): ReactNode {
  const [destination, setDestination] = useState({ name: first.profile, isNew: first.isNewProfile });
  const [code, setCode] = useState<string[]>([]);
  const [variables, setVariables] = useState<string[]>([]);
  const [keys, setKeys] = useState<Record<string, string>>({});
  const [allowReadOnly, setAllowReadOnly] = useState(false);
  const attempt = useAttempt();

  const profile = destination.name.trim();
  const latest = useAnswer(() => pier.call('bundles.review', { review: first.id, profile }), profile);
  const review = latest.value ?? first;
  const isTaken = review.profile.toLowerCase() === profile.toLowerCase() && destination.isNew && !review.isNewProfile;
  const fault = isTaken
    ? `There is already a profile “${review.profile}”.`
    : latest.problem && `${latest.problem.message.replace(/^“profile”/, 'The name')} ${latest.problem.hint}`;

  const apply = async (): Promise<void> => {
    const typed = Object.entries(keys).filter(([id, key]) => key.trim() && !variables.includes(id));
    const choices = { code, variables, keys: Object.fromEntries(typed), allowReadOnly };
    try {
      finishImport(
        await pier.call('bundles.apply', { review: review.id, profile, revision: review.revision, ...choices }),
      );
    } catch (error) {
      latest.retry(); // What it would change may itself have changed.
      throw error;
    }
  };

  const cancel = (): void => {
    cancelImport();
    if (review.updates) goTo({ section: 'bundles', id: review.updates.bundle });
  };

  const verb = review.updates ? 'Update' : 'Import';
  const running = review.code.filter(({ id, state }) => state === 'agreed' || code.includes(id)).length;
  const isAllCode = review.code.every(({ kind }) => kind !== 'setting' && kind !== 'file');
  const idle =
    review.code.length === 0 ? 'It holds no code.' : isAllCode ? 'Its code stays off.' : 'Nothing is ticked.';
  return (
    <>
      <div className="min-h-0 flex-1 overflow-y-auto px-6 pb-2 narrow:px-4">
        <div className="mx-auto max-w-2xl divide-y divide-line">
          <header className="flex items-center gap-3.5 pt-7 pb-5 short:py-3">
            <div className="rounded-xl bg-accent/10 p-3 text-accent">
              <PackageOpen className="size-5!" />
            </div>
            <div className="min-w-0">
              <h2 className="truncate text-lg font-semibold">
                {verb} {review.name}
              </h2>
              <p className="truncate text-muted" title={review.origin.label}>
                {BUNDLE_KINDS[review.kind]} · {shortOrigin(review.origin)}
              </p>
            </div>
          </header>
          <ReviewSection title="Profile">
            <DestinationFields value={destination} freeName={first.freeName} fault={fault} onChange={setDestination} />
            <ProfileChanges changes={review.changes} />
          </ReviewSection>
          {review.gateways.length > 0 && (
            <ReviewSection title="Gateways">
              {review.gateways.map((gateway) => (
                <GatewayChange key={gateway.id} gateway={gateway} />
              ))}
            </ReviewSection>
          )}
          {review.secrets.length > 0 && (
            <ReviewSection title="Keys">
              {review.secrets.map((secret) => (
                <SecretRow
                  key={secret.id}
                  secret={secret}
                  typed={keys[secret.id] ?? ''}
                  sendsVariable={variables.includes(secret.id)}
                  onType={(key) => setKeys({ ...keys, [secret.id]: key })}
                  onTick={(isOn) => setVariables(toggled(idsOf(review.secrets), variables, secret.id, isOn))}
                />
              ))}
            </ReviewSection>
          )}
          {review.code.length > 0 && (
            <ReviewSection title={isAllCode ? 'Code' : 'Off until ticked'}>
              {review.code.map((piece) => (
                <CodeRow
                  key={piece.id}
                  review={review.id}
                  piece={piece}
                  isOn={code.includes(piece.id)}
                  onChange={(isOn) => setCode(toggled(idsOf(review.code), code, piece.id, isOn))}
                />
              ))}
            </ReviewSection>
          )}
          {review.readOnlyServers.length > 0 && (
            <ReviewSection title="Tools">
              <Tick isOn={allowReadOnly} onChange={setAllowReadOnly}>
                Run the read-only tools of {listed(review.readOnlyServers)} without asking
              </Tick>
            </ReviewSection>
          )}
          {review.notes.length > 0 && (
            <ReviewSection title="Notes">
              <ul className="space-y-1 text-muted select-text">
                {review.notes.map(({ message }, index) => (
                  <li key={index}>
                    <Sentence text={revealHidden(message)} />
                  </li>
                ))}
              </ul>
            </ReviewSection>
          )}
        </div>
      </div>
      <footer className="shrink-0 border-t border-line bg-panel px-6 py-3 narrow:px-4 short:py-1.5">
        <div className="mx-auto max-w-2xl space-y-3">
          {attempt.problem && <ProblemCard problem={attempt.problem} here />}
          <div className="flex items-center gap-2">
            <ShieldCheck className={running > 0 ? 'text-warn' : 'text-good'} />
            <p role="status" className="mr-auto text-muted">
              {running > 0 ? `${counted(running, 'ticked item')} will be on.` : idle} You can undo this.
            </p>
            <ActionButton action="Cancel import" onClick={cancel}>
              Cancel
            </ActionButton>
            <ActionButton
              action={`${verb} ${review.name}`}
              look="primary"
              aria-busy={attempt.isBusy}
              disabled={Boolean(fault) || !latest.value || review.profile !== profile}
              onClick={() => attempt.run(apply)}
            >
              {verb}
            </ActionButton>
          </div>
        </div>
      </footer>
    </>
  );
}
