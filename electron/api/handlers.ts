import type { Core } from '../core.ts';
import { whenAborted } from '../platform/async.ts';
import { requireModel } from '../profiles/models.ts';
import { approvalHandlers } from './approval-handlers.ts';
import { changeHandlers } from './change-handlers.ts';
import type { Handlers } from './connection.ts';
import type { Desktop } from './desktop.ts';
import { doctorHandlers } from './doctor-handlers.ts';
import { EventBatcher } from './event-batcher.ts';
import { gatewayHandlers } from './gateway-handlers.ts';
import { historyHandlers } from './history-handlers.ts';
import { installHandlers } from './install-handlers.ts';
import { profileHandlers } from './profile-handlers.ts';
import { runTurn } from './run-turn.ts';
import { setUpHandlers } from './set-up-handlers.ts';
import { settingsHandlers } from './settings-handlers.ts';
import { topicHandlers } from './topics.ts';
import { trustHandlers } from './trust-handlers.ts';
import { usageHandlers } from './usage-handlers.ts';

export interface App {
  version: string;
  /** Without asking. */
  quit(): void;
}

/** The contract, served alike to windows and to the CLI. */
export function createHandlers(core: Core, desktop: Desktop, app: App): Handlers {
  const { gateways, profiles, conversations, quick } = core;
  return {
    ...topicHandlers(core, desktop, app.version),

    'app.quit': () => void setImmediate(app.quit),
    'app.adoptVariables': ({ variables }) => core.environment.adopt(variables),

    ...settingsHandlers(core, desktop),
    ...installHandlers(core),
    ...gatewayHandlers(core),
    ...profileHandlers(core),
    ...trustHandlers(core),
    ...setUpHandlers(core, desktop),
    ...doctorHandlers(core),
    ...approvalHandlers(core),
    ...historyHandlers(core, desktop),
    ...changeHandlers(core, desktop),
    ...usageHandlers(core, desktop),
    'trash.restore': ({ token }) => core.trash.restore(token),

    'turns.run': (input, call) => runTurn(core, input, call),

    async 'conversations.follow'({ conversation: id }, { caller, update, cancelled }): Promise<void> {
      const conversation = await conversations.get(id);
      const batcher = new EventBatcher((events) => update({ events }));
      update({ snapshot: conversation.snapshot });
      const unfollow = conversation.follow({
        onEvent: (event) => batcher.add(event),
        isInView: () => caller.isInView(),
      });
      await whenAborted(cancelled);
      unfollow();
      batcher.close();
    },
    'conversations.prompt': async ({ conversation, prompt }) => (await conversations.get(conversation)).submit(prompt),
    'conversations.takeUnanswered': async ({ conversation }) =>
      (await conversations.get(conversation)).takeUnanswered(),
    'conversations.stop': async ({ conversation }) => (await conversations.get(conversation)).turn?.interrupt(),
    async 'conversations.configure'({ conversation: id, ...choices }): Promise<void> {
      const conversation = await conversations.get(id);
      if (choices.model) requireModel(gateways, profiles.get(conversation.profile), choices.model);
      await conversations.configure(conversation, choices);
    },

    'quick.toggle': () => desktop.toggleQuick(),
    'quick.show': () => desktop.showQuick(),
    'quick.hide': () => desktop.hideQuick(),
    'quick.resize': ({ height }) => desktop.resizeQuick(height),
    'quick.choose': (choice) => quick.choose(choice),
    'quick.open': ({ conversation }) => quick.open(conversation),
    'quick.type': ({ draft }) => quick.type(draft),
    'quick.start': ({ prompt }) => quick.start(prompt),

    'manager.open': ({ place }) => desktop.openManager(place),
    'desktop.chooseFolder': () => desktop.chooseFolder(),
    'desktop.copy': ({ text }) => desktop.copy(text),
  };
}
