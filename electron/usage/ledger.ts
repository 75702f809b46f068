import type { Core } from '../core.ts';

export class Ledger {
  constructor(_parts: Pick<Core, 'home' | 'log' | 'gateways' | 'gatewayDesk' | 'conversations'>) {}
}
