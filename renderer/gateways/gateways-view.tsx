import { Network } from 'lucide-react';
import type { ReactNode } from 'react';
import type { GatewayView } from '../../shared/gateway.ts';
import { DetailBody, DetailHeader, ListDetail, StoredIn } from '../manager/panes.tsx';
import { goTo, NEW, useTopic } from '../pier.ts';
import { Button } from '../ui/button.tsx';
import { EmptyState } from '../ui/empty-state.tsx';
import { ProblemCard } from '../ui/problem-card.tsx';
import { ProblemMark } from '../ui/problem-mark.tsx';
import { AddGatewayButton } from './add-gateway-button.tsx';
import { GatewayForm } from './gateway-form.tsx';

const MAX_PROBLEMS = 5;

function GatewayDetail({ gateway }: { gateway: GatewayView }): ReactNode {
  const isUnused = useTopic('profiles')?.every(({ model }) => !model.startsWith(`${gateway.id}/`));
  return (
    <>
      <DetailHeader title={gateway.id}>
        {isUnused && gateway.models.length > 0 && (
          <>
            <span className="truncate text-muted">No profile uses it yet</span>
            <Button look="primary" onClick={() => goTo({ section: 'profiles', id: NEW })}>
              Add a profile
            </Button>
          </>
        )}
      </DetailHeader>
      <DetailBody>
        {gateway.problems.slice(0, MAX_PROBLEMS).map((problem) => (
          <ProblemCard key={problem.message} problem={problem} here />
        ))}
        {gateway.baseUrl && <GatewayForm key={gateway.id} stored={gateway} />}
        <StoredIn path={gateway.path} />
      </DetailBody>
    </>
  );
}

function NewGateway(): ReactNode {
  return (
    <>
      <DetailHeader title="New gateway" />
      <DetailBody>
        <GatewayForm />
      </DetailBody>
    </>
  );
}

function NoGateways(): ReactNode {
  return (
    <EmptyState
      icon={<Network />}
      title="No gateways yet"
      text="A gateway is where models come from: a provider’s API, your company’s proxy or a local server."
    >
      <AddGatewayButton />
    </EmptyState>
  );
}

export function GatewaysView({ id }: { id?: string }): ReactNode {
  const gateways = useTopic('gateways');
  const selected = id === NEW ? undefined : (gateways?.find((gateway) => gateway.id === id) ?? gateways?.[0]);
  const rows = gateways?.map(({ id, baseUrl, problems }) => ({
    id,
    title: id,
    detail: URL.parse(baseUrl)?.host ?? 'Cannot be read',
    mark: problems.length > 0 && <ProblemMark />,
  }));
  return (
    <ListDetail section="gateways" rows={rows} selected={selected?.id} addLabel="New gateway">
      {selected ? <GatewayDetail gateway={selected} /> : id === NEW ? <NewGateway /> : <NoGateways />}
    </ListDetail>
  );
}
