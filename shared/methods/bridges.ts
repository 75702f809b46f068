import { z } from 'zod';
import type { BridgeStatus } from '../bridge.ts';
import { nameSchema } from '../name.ts';
import { serverNameSchema } from '../profile.ts';
import { method } from './method.ts';

export const bridgeMethods = {
  /** Connects to a profile's bridged servers, and reports on them until it is cancelled. */
  'bridges.watch': method<void, BridgeStatus[]>()('anyone', z.object({ profile: nameSchema })),
  /** Starts a new session with one server. Without `server`, with each that is not connected. */
  'bridges.reconnect': method<BridgeStatus[]>()(
    'anyone',
    z.object({ profile: nameSchema, server: serverNameSchema.optional() }),
  ),
};
