import { Trash2 } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { GatewayView } from '../../shared/gateway.ts';
import { profilesUsing } from '../../shared/gateway-text.ts';
import { CheckButton } from '../doctor/check-button.tsx';
import { DetailBody, DetailHeader, StoredIn } from '../manager/panes.tsx';
import { goTo, NEW, pier, useTopic } from '../pier.ts';
import { SignInButton } from '../sign-in/sign-in-dialog.tsx';
import { Button } from '../ui/button.tsx';
import { ProblemCard } from '../ui/problem-card.tsx';
import { Tabs } from '../ui/tabs.tsx';
import { offerUndo } from '../ui/undo.tsx';
import { useAnswer } from '../ui/use-answer.ts';
import { useAttempt } from '../ui/use-attempt.ts';
import { ConnectionForm } from './connection-form.tsx';
import { GatewayFields } from './fields/gateway-fields.tsx';
import { ModelsPane } from './models/models-pane.tsx';
import { AllowedReference, ReferenceApproval } from './references.tsx';

const MAX_PROBLEMS = 5;
const TABS = ['Models', 'Connection', 'Advanced'] as const;

async function remove(id: string, users: string[]): Promise<void> {
  const token = await pier.call('gateways.remove', { id });
  const orphans = users.length > 0 ? ` These profiles now need another model: ${users.join(', ')}.` : '';
  offerUndo({ text: `Deleted the gateway “${id}”.${orphans}`, token, place: { section: 'gateways', id } });
}

function Users({ names }: { names: string[] }): ReactNode {
  const [first] = names;
  const open = (): void => goTo({ section: 'profiles', id: first ?? NEW });
  return (
    <Button look="quiet" className="max-w-64 min-w-0" onClick={open}>
      <span className="truncate">{first ? `Used by ${names.join(', ')}` : 'Add a profile'}</span>
    </Button>
  );
}

export function GatewayPage({ gateway }: { gateway: GatewayView }): ReactNode {
  const { id, baseUrl, path, revision } = gateway;
  const [tab, setTab] = useState<(typeof TABS)[number]>('Models');
  const profiles = useTopic('profiles') ?? [];
  const users = profilesUsing(id, profiles);
  const models = gateway.models.map((model) => `${id}/${model.id}`);
  const first = profiles.find(({ model }) => models.includes(model))?.model ?? models[0];
  const removal = useAttempt();
  const references =
    useAnswer(() => pier.call('gateways.references', { id }), `${revision} ${gateway.problems.length}`).value ?? [];
  const waiting = references.filter(({ fingerprint }) => fingerprint);
  // What is forbidden until it is allowed has a card of its own.
  const problems = [removal.problem, ...gateway.problems, ...references.map(({ problem }) => problem)]
    .flatMap((problem) => (problem && problem.code !== 'forbidden' ? problem : []))
    .slice(0, MAX_PROBLEMS);

  return (
    <>
      <DetailHeader title={id}>
        {gateway.models.length > 0 && <Users names={users} />}
        {gateway.key === 'pi' && <SignInButton only={id} />}
        {first && <CheckButton name={id} target={{ models, first }} />}
        <Button
          look="quiet"
          aria-label="Delete gateway"
          title="Delete gateway"
          onClick={() => removal.run(() => remove(id, users))}
        >
          <Trash2 />
        </Button>
      </DetailHeader>
      {waiting.length + problems.length > 0 && (
        <section
          aria-label="Notices"
          // biome-ignore lint/a11y/noNoninteractiveTabindex: it may scroll
          tabIndex={0}
          className="max-h-[45%] shrink-0 space-y-2 overflow-y-auto border-b border-line px-6 py-3 -outline-offset-2"
        >
          {waiting.map((reference) => (
            <ReferenceApproval key={reference.fingerprint} id={id} reference={reference} />
          ))}
          {problems.map((problem) => (
            <ProblemCard key={problem.message} problem={problem} here />
          ))}
        </section>
      )}
      {baseUrl && <Tabs label="Gateway" tabs={TABS} current={tab} onChange={(next) => setTab(next)} />}
      {(gateway.key === 'pi' || (baseUrl && tab === 'Models')) && <ModelsPane gateway={gateway} />}
      {baseUrl && tab === 'Connection' && (
        <DetailBody>
          <ConnectionForm gateway={gateway} />
          {references.map(
            (reference, index) => !reference.fingerprint && <AllowedReference key={index} reference={reference} />,
          )}
          <StoredIn path={path} />
        </DetailBody>
      )}
      {baseUrl && tab === 'Advanced' && <GatewayFields gateway={gateway} />}
    </>
  );
}
