import { z } from 'zod';
import type { FieldsForm } from '../field-spec.ts';
import {
  type Discovery,
  endpointSchema,
  type GatewayView,
  gatewayDraftSchema,
  type LocalServer,
  type Preset,
  type ReferenceView,
  type Refresh,
  type ShellKey,
} from '../gateway.ts';
import { nameSchema } from '../name.ts';
import { method, nothing } from './method.ts';

/** A file made by hand may have a name that Pier would not give, but none can lead out of the folder. */
const gateway = z.object({ id: z.string().regex(/^[^/\\]+$/, 'must be the name of a gateway') });
/** With no model, the gateway's own fields. */
const part = gateway.extend({ model: z.string().optional() });

export const gatewayMethods = {
  'gateways.presets': method<Preset[]>()('anyone', nothing),
  /** Updates tell how many models have been listed so far. */
  'gateways.discover': method<Discovery, number>()('anyone', endpointSchema),
  /** `add` refuses a stored id, and `merge` changes that gateway. */
  'gateways.save': method<GatewayView>()('anyone', gatewayDraftSchema.extend({ mode: z.enum(['add', 'merge']) })),
  'gateways.refresh': method<Refresh, number>()('anyone', gateway),
  /** Returns the token that undoes it. */
  'gateways.remove': method<string>()('anyone', gateway),

  'gateways.fields': method<FieldsForm>()('windows', part),
  'gateways.setFields': method()(
    'windows',
    part.extend({ changes: z.array(z.object({ path: z.array(z.string()).min(1), value: z.unknown().optional() })) }),
  ),
  /** Returns the token that undoes it. */
  'gateways.removeModels': method<string>()('windows', gateway.extend({ models: z.array(z.string()) })),

  /** For windows only, since a command's text may itself hold a secret. */
  'gateways.references': method<ReferenceView[]>()('windows', gateway),
  'gateways.allow': method()('windows', gateway.extend({ fingerprint: z.string() })),

  'gateways.shellKeys': method<ShellKey[]>()('windows', nothing),
  'gateways.addShellKey': method<{ id: string; defaultModel: string }>()(
    'windows',
    z.object({ preset: nameSchema, copy: z.boolean() }),
  ),
  'gateways.localServers': method<LocalServer[]>()('windows', nothing),
};
