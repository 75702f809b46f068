import type { Core } from '../core.ts';
import { approvalHandlers } from './approval-handlers.ts';
import { bridgeHandlers } from './bridge-handlers.ts';
import { budgetHandlers } from './budget-handlers.ts';
import { bundleHandlers } from './bundle-handlers.ts';
import { changeHandlers } from './change-handlers.ts';
import type { Handlers } from './connection.ts';
import { conversationHandlers } from './conversation-handlers.ts';
import type { Desktop } from './desktop.ts';
import { doctorHandlers } from './doctor-handlers.ts';
import { exportHandlers } from './export-handlers.ts';
import { gatewayHandlers } from './gateway-handlers.ts';
import { guardHandlers } from './guard-handlers.ts';
import { historyHandlers } from './history-handlers.ts';
import { installHandlers } from './install-handlers.ts';
import { profileHandlers } from './profile-handlers.ts';
import { proposalHandlers } from './proposal-handlers.ts';
import { remoteHandlers } from './remote-handlers.ts';
import { runTurn } from './run-turn.ts';
import { scheduleHandlers } from './schedule-handlers.ts';
import { setUpHandlers } from './set-up-handlers.ts';
import { settingsHandlers } from './settings-handlers.ts';
import { taskHandlers } from './task-handlers.ts';
import { topicHandlers } from './topics.ts';
import { trustHandlers } from './trust-handlers.ts';
import { usageHandlers } from './usage-handlers.ts';
import { voiceHandlers } from './voice-handlers.ts';

export interface App {
  version: string;
  /** Without asking. */
  quit(): void;
  /** Asks only about what is unsaved. */
  quitUnlessUnsaved(): void;
}

/** The contract, served alike to windows and to the CLI. */
export function createHandlers(core: Core, desktop: Desktop, app: App): Handlers {
  const { quick } = core;
  return {
    ...topicHandlers(core, desktop, app.version),

    // Both kinds of caller have asked about running turns, and `pier` also about what is unsaved.
    'app.quit': (_input, { caller }) => void setImmediate(caller.kind === 'cli' ? app.quit : app.quitUnlessUnsaved),
    'app.adoptVariables': ({ variables }) => core.environment.adopt(variables),

    ...settingsHandlers(core, desktop),
    ...installHandlers(core),
    ...gatewayHandlers(core),
    ...profileHandlers(core),
    ...trustHandlers(core),
    ...setUpHandlers(core, desktop),
    ...doctorHandlers(core),
    ...conversationHandlers(core),
    ...approvalHandlers(core),
    ...historyHandlers(core, desktop),
    ...changeHandlers(core, desktop),
    ...usageHandlers(core),
    ...remoteHandlers(core),
    ...budgetHandlers(core),
    ...scheduleHandlers(core),
    ...taskHandlers(core),
    ...guardHandlers(core),
    ...proposalHandlers(core),
    ...bridgeHandlers(core),
    ...exportHandlers(core, desktop),
    ...bundleHandlers(core),
    ...voiceHandlers(core),
    'trash.restore': ({ token }) => core.trash.restore(token),

    'turns.run': (input, call) => runTurn(core, input, call),

    'quick.toggle': () => desktop.toggleQuick(),
    'quick.show': () => desktop.showQuick(),
    'quick.hide': () => desktop.hideQuick(),
    'quick.resize': ({ height }) => desktop.resizeQuick(height),
    'quick.choose': (choice) => quick.choose(choice),
    'quick.open': ({ conversation }) => quick.open(conversation),
    'quick.start': ({ prompt }) => quick.start(prompt).then(() => core.voice.expectListener()),

    'manager.open': ({ place }) => desktop.openManager(place),
    'desktop.chooseFolder': () => desktop.chooseFolder(),
    'desktop.copy': ({ text }) => desktop.copy(text),
  };
}
