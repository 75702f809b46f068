import { Network } from 'lucide-react';
import type { ReactNode } from 'react';
import type { GatewayView } from '../../shared/gateway.ts';
import { ListDetail } from '../manager/panes.tsx';
import { NEW, useTopic } from '../pier.ts';
import { Centred } from '../ui/centred.tsx';
import { EmptyState } from '../ui/empty-state.tsx';
import { splitTab } from '../ui/place-tab.ts';
import { RowMark } from '../ui/row-mark.tsx';
import { useUnsavedTabs } from '../ui/use-edits.ts';
import { AddGatewayButton } from './add-gateway-button.tsx';
import { GatewayPage, titleOf } from './gateway-page.tsx';
import { NewGateway } from './new-gateway.tsx';
import { Offers } from './offers.tsx';

function NoGateways(): ReactNode {
  return (
    <Centred>
      <EmptyState
        icon={<Network />}
        title="No gateways yet"
        text="A gateway is where models come from: a provider’s API, your company’s proxy or a local server."
      >
        <AddGatewayButton />
      </EmptyState>
      <Offers />
    </Centred>
  );
}

function describe({ baseUrl, key }: GatewayView): string {
  return key === 'pi' ? 'pi’s own credentials' : (URL.parse(baseUrl)?.host ?? 'Cannot be read');
}

export function GatewaysView({ id: placeId }: { id?: string }): ReactNode {
  const { id, tab } = splitTab(placeId);
  const unsavedTabs = useUnsavedTabs();
  const gateways = useTopic('gateways');
  const selected = id === NEW ? undefined : (gateways?.find((gateway) => gateway.id === id) ?? gateways?.[0]);
  const rows = gateways?.map((gateway) => ({
    id: gateway.id,
    title: titleOf(gateway),
    detail: describe(gateway),
    mark: (
      <RowMark
        isUnsaved={unsavedTabs({ section: 'gateways', id: gateway.id }).length > 0}
        hasProblem={gateway.problems.length > 0}
      />
    ),
  }));
  return (
    <ListDetail section="gateways" rows={rows} selected={selected?.id} addLabel="New gateway">
      {selected ? (
        <GatewayPage key={selected.id} gateway={selected} askedTab={tab} />
      ) : id === NEW ? (
        <NewGateway />
      ) : (
        <NoGateways />
      )}
    </ListDetail>
  );
}
