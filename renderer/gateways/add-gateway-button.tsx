import type { ReactNode } from 'react';
import { goTo, NEW } from '../pier.ts';
import { Button } from '../ui/button.tsx';

export function AddGatewayButton(): ReactNode {
  return (
    <Button look="primary" onClick={() => goTo({ section: 'gateways', id: NEW })}>
      Add a gateway
    </Button>
  );
}
