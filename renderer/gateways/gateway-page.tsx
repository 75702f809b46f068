import type { ReactNode } from 'react';
import type { GatewayView } from '../../shared/gateway.ts';
import { describeOrphans, profilesUsing } from '../../shared/gateway-text.ts';
import { modelNames } from '../../shared/models.ts';
import { counted } from '../../shared/text.ts';
import { CheckButton } from '../doctor/check-button.tsx';
import { DetailBody, DetailHeader, StoredIn } from '../manager/panes.tsx';
import { goTo, NEW, pier, useTopic } from '../pier.ts';
import { SignInButton } from '../sign-in/sign-in-dialog.tsx';
import { Button } from '../ui/button.tsx';
import { DeleteButton } from '../ui/delete-button.tsx';
import { usePlaceTab } from '../ui/place-tab.ts';
import { ProblemCard } from '../ui/problem-card.tsx';
import { Tabs } from '../ui/tabs.tsx';
import { offerUndo } from '../ui/undo.tsx';
import { useAnswer } from '../ui/use-answer.ts';
import { useAttempt } from '../ui/use-attempt.ts';
import { dropEdits, TabForm, tabForm, useUnsavedTabs } from '../ui/use-edits.ts';
import { ConnectionForm } from './connection-form.tsx';
import { GatewayFields } from './fields/gateway-fields.tsx';
import { ModelsPane } from './models/models-pane.tsx';
import { ReadyToAsk } from './ready-to-ask.tsx';
import { AllowedReference, ReferenceApproval } from './references.tsx';

const MAX_PROBLEMS = 5;
const TABS = ['Models', 'Connection', 'Advanced'];

async function remove(id: string, users: string[]): Promise<void> {
  const token = await pier.call('gateways.remove', { id });
  const place = { section: 'gateways', id } as const;
  dropEdits(place);
  offerUndo({ text: `Deleted the gateway “${id}”.${describeOrphans(users)}`, token, place });
}

export function titleOf({ id, name }: GatewayView): string {
  return name && name !== id ? `${id} · ${name}` : id;
}

function Users({ names }: { names: string[] }): ReactNode {
  const [first] = names;
  const open = (): void => goTo({ section: 'profiles', id: first ?? NEW });
  const label = names.length > 1 ? `Used by ${counted(names.length, 'profile')}` : `Used by ${first}`;
  return (
    <Button look="quiet" className="max-w-40 shrink-0 narrow:hidden" title={names.join(', ')} onClick={open}>
      <span className="truncate">{first ? label : 'Add a profile'}</span>
    </Button>
  );
}

/** `askedTab` is the one that a problem's button leads to. */
export function GatewayPage({ gateway, askedTab }: { gateway: GatewayView; askedTab?: string }): ReactNode {
  const { id, baseUrl, path, revision } = gateway;
  const place = { section: 'gateways', id } as const;
  const [tab, show] = usePlaceTab(place, TABS, askedTab);
  const unsaved = useUnsavedTabs()(place);
  const profiles = useTopic('profiles') ?? [];
  const users = profilesUsing(id, profiles);
  const models = modelNames(id, gateway.models);
  const working = profiles.find(({ model }) => models.includes(model));
  const first = working?.model ?? models[0];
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
      <DetailHeader title={titleOf(gateway)}>
        {gateway.models.length > 0 && <Users names={users} />}
        {gateway.key === 'pi' && <SignInButton only={id} />}
        {first && <CheckButton name={id} target={{ models, first }} unsaved={unsaved} onShow={show} />}
        <DeleteButton
          label="Delete gateway"
          isBusy={removal.isBusy}
          onClick={() => removal.run(() => remove(id, users))}
        />
      </DetailHeader>
      {waiting.length + problems.length > 0 && (
        <section
          aria-label="Notices"
          // biome-ignore lint/a11y/noNoninteractiveTabindex: it may scroll
          tabIndex={0}
          className="max-h-[45%] shrink-0 space-y-2 overflow-y-auto border-b border-line px-6 py-3 narrow:px-4 -outline-offset-2"
        >
          {waiting.map((reference) => (
            <ReferenceApproval key={reference.fingerprint} id={id} reference={reference} />
          ))}
          {problems.map((problem) => (
            <ProblemCard key={problem.message} problem={problem} here />
          ))}
        </section>
      )}
      {working && waiting.length + problems.length === 0 && <ReadyToAsk profile={working.name} />}
      {baseUrl && <Tabs label="Gateway" tabs={TABS} current={tab} unsaved={unsaved} onChange={show} />}
      {(gateway.key === 'pi' || (baseUrl && tab === 'Models')) && <ModelsPane gateway={gateway} />}
      <TabForm value={tabForm(place, tab)}>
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
      </TabForm>
      {!baseUrl && gateway.key !== 'pi' && (
        <DetailBody>
          <StoredIn path={path} />
        </DetailBody>
      )}
    </>
  );
}
