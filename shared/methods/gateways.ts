import { z } from 'zod';
import { type GatewayView, gatewayDraftSchema } from '../gateway.ts';
import { method } from './method.ts';

export const gatewayMethods = {
  /** `add` refuses a stored id, `merge` adds models to a stored gateway, and `edit` replaces its list. */
  'gateways.save': method<GatewayView>()(
    'anyone',
    gatewayDraftSchema.extend({ mode: z.enum(['add', 'merge', 'edit']) }),
  ),
};
