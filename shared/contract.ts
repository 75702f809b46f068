import { z } from 'zod';
import type { TurnResult } from './conversation.ts';
import type { PierEvent } from './events.ts';
import { approvalMethods } from './methods/approvals.ts';
import { bridgeMethods } from './methods/bridges.ts';
import { budgetMethods } from './methods/budgets.ts';
import { bundleMethods } from './methods/bundles.ts';
import { changeMethods } from './methods/changes.ts';
import { choicesSchema, conversationMethods } from './methods/conversations.ts';
import { doctorMethods } from './methods/doctor.ts';
import { exportMethods } from './methods/exports.ts';
import { gatewayMethods } from './methods/gateways.ts';
import { guardMethods } from './methods/guards.ts';
import { historyMethods } from './methods/history.ts';
import { installMethods } from './methods/installs.ts';
import { method, nothing } from './methods/method.ts';
import { profileMethods } from './methods/profiles.ts';
import { proposalMethods } from './methods/proposals.ts';
import { remoteMethods } from './methods/remotes.ts';
import { scheduleMethods } from './methods/schedules.ts';
import { setUpMethods } from './methods/set-up.ts';
import { settingsMethods } from './methods/settings.ts';
import { taskMethods } from './methods/tasks.ts';
import { trustMethods } from './methods/trust.ts';
import { usageMethods } from './methods/usage.ts';
import { voiceMethods } from './methods/voice.ts';
import { nameSchema } from './name.ts';
import { PLACE_ACTIONS, SECTIONS } from './place.ts';
import { secondsSchema } from './profile.ts';
import { promptSchema, promptTextSchema } from './prompt-schema.ts';
import { subjectSchema } from './rotation.ts';
import type { Topic, Topics } from './topics.ts';

const prompt = promptTextSchema.refine((text) => /\S/.test(text), 'is empty');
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
    'bundles',
    'schedules',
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
  ...conversationMethods,
  ...approvalMethods,
  ...historyMethods,
  ...changeMethods,
  ...usageMethods,
  ...remoteMethods,
  ...budgetMethods,
  ...scheduleMethods,
  ...taskMethods,
  ...guardMethods,
  ...proposalMethods,
  ...bridgeMethods,
  ...exportMethods,
  ...bundleMethods,
  ...voiceMethods,
  /** Undoes a deletion, by the token that it returned. */
  'trash.restore': method()('windows', z.object({ token: z.string() })),

  /** One whole turn, owned by the caller: only it is asked for approvals, and the turn is aborted if it leaves. */
  'turns.run': method<TurnResult, { conversation: string; events: PierEvent[] }>()(
    'anyone',
    z.object({
      prompt,
      conversation: subjectSchema.optional(),
      profile: nameSchema.optional(),
      cwd: z.string().optional(),
      callerCwd: z.string(),
      ...choicesSchema.omit({ thinking: true }).shape,
      timeout: secondsSchema.optional(),
      canApprove: z.boolean(),
    }),
  ),

  'quick.toggle': method()('anyone', nothing),
  'quick.show': method()('windows', nothing),
  'quick.hide': method()('windows', nothing),
  'quick.resize': method()('windows', z.object({ height: z.number().int().min(40).max(2000) })),
  /** Sets what the next conversation starts with. */
  'quick.choose': method()(
    'windows',
    choicesSchema.extend({ profile: nameSchema.optional(), cwd: z.string().optional() }),
  ),
  /** Shows a conversation, or with none an empty prompt. */
  'quick.open': method()('windows', conversation.partial()),
  'quick.start': method()('windows', z.object({ prompt: promptSchema })),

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
