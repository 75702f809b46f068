import { z } from 'zod';
import type { ConversationUpdate, TurnResult } from './conversation.ts';
import type { PierEvent } from './events.ts';
import { approvalMethods } from './methods/approvals.ts';
import { changeMethods } from './methods/changes.ts';
import { doctorMethods } from './methods/doctor.ts';
import { gatewayMethods } from './methods/gateways.ts';
import { historyMethods } from './methods/history.ts';
import { installMethods } from './methods/installs.ts';
import { method, nothing } from './methods/method.ts';
import { profileMethods } from './methods/profiles.ts';
import { setUpMethods } from './methods/set-up.ts';
import { settingsMethods } from './methods/settings.ts';
import { trustMethods } from './methods/trust.ts';
import { usageMethods } from './methods/usage.ts';
import { nameSchema } from './name.ts';
import { PLACE_ACTIONS, SECTIONS } from './problem.ts';
import { modelSchema, permissionsSchema, secondsSchema } from './profile.ts';
import type { Topic, Topics } from './topics.ts';

const prompt = z
  .string()
  .max(4_000_000, 'is longer than 4,000,000 characters')
  .refine((text) => /\S/.test(text), 'is empty');
const topic = z.object({
  topic: z.enum<Topic[]>([
    'status',
    'settings',
    'installs',
    'releases',
    'gateways',
    'profiles',
    'withheld',
    'trusted',
    'conversations',
    'quick',
    'place',
  ]),
});
const conversation = z.object({ conversation: nameSchema });
const place = z.object({
  section: z.enum(SECTIONS),
  id: z.string().optional(),
  action: z.enum(PLACE_ACTIONS).optional(),
});
const choices = z.object({ model: modelSchema, permissions: permissionsSchema }).partial();

export const contract = {
  'topics.read': method<Topics[Topic]>()('anyone', topic),
  'topics.watch': method<void, Topics[Topic]>()('windows', topic),

  'app.quit': method()('anyone', nothing),
  /** Hands over the credentials that `pier` kept out of the environment with which it started the app. */
  'app.adoptVariables': method()('anyone', z.object({ variables: z.record(z.string(), z.string()) })),

  ...settingsMethods,
  ...installMethods,
  ...gatewayMethods,
  ...profileMethods,
  ...trustMethods,
  ...setUpMethods,
  ...doctorMethods,
  ...approvalMethods,
  ...historyMethods,
  ...changeMethods,
  ...usageMethods,
  /** Undoes a deletion, by the token that it returned. */
  'trash.restore': method()('windows', z.object({ token: z.string() })),

  /** One whole turn, owned by the caller: only it is asked for approvals, and the turn is aborted if it leaves. */
  'turns.run': method<TurnResult, { conversation: string; events: PierEvent[] }>()(
    'anyone',
    z.object({
      prompt,
      conversation: nameSchema.optional(),
      profile: nameSchema.optional(),
      cwd: z.string().optional(),
      callerCwd: z.string(),
      ...choices.shape,
      timeout: secondsSchema.optional(),
      canApprove: z.boolean(),
    }),
  ),

  'conversations.follow': method<void, ConversationUpdate>()('windows', conversation),
  'conversations.prompt': method()('windows', conversation.extend({ prompt })),
  'conversations.configure': method()('windows', conversation.extend(choices.shape)),
  /** Only one window gets them, however many show the conversation. */
  'conversations.takeUnanswered': method<string[]>()('windows', conversation),
  'conversations.stop': method()('windows', conversation),

  'quick.toggle': method()('anyone', nothing),
  'quick.show': method()('windows', nothing),
  'quick.hide': method()('windows', nothing),
  'quick.resize': method()('windows', z.object({ height: z.number().int().min(40).max(2000) })),
  /** Sets what the next conversation starts with. */
  'quick.choose': method()('windows', choices.extend({ profile: nameSchema.optional(), cwd: z.string().optional() })),
  /** Shows a conversation, or with none an empty prompt. */
  'quick.open': method()('windows', conversation.partial()),
  'quick.type': method()('windows', z.object({ draft: z.string() })),
  'quick.start': method()('windows', z.object({ prompt })),

  'manager.open': method()('anyone', z.object({ place: place.optional() })),
  'desktop.chooseFolder': method<string | undefined>()('windows', nothing),
  'desktop.copy': method()('windows', z.object({ text: z.string() })),
};

type Contract = typeof contract;

export type MethodName = keyof Contract;
export type InputOf<M extends MethodName> = z.input<Contract[M]['input']>;
export type ParsedInputOf<M extends MethodName> = z.output<Contract[M]['input']>;
export type ResultOf<M extends MethodName> = NonNullable<Contract[M]['output']>['result'];
export type UpdateOf<M extends MethodName> = NonNullable<Contract[M]['output']>['update'];
