import type { Install } from '../shared/topics.ts';
import { Conversations } from './conversations/conversations.ts';
import { Spares } from './conversations/spares.ts';
import { GatewayEditor } from './gateways/gateway-editor.ts';
import { GatewayStore } from './gateways/gateway-store.ts';
import { ProviderChecker } from './gateways/provider-checker.ts';
import { History } from './history/history.ts';
import type { Home } from './home/home.ts';
import { type Log, openLog } from './home/log.ts';
import { openRecents, openSettings, type RecentsFile, type SettingsFile } from './home/preferences.ts';
import { builtInInstall, modelsSchemaFile } from './installs/built-in.ts';
import { Planner } from './launch/planner.ts';
import { Supervisor } from './launch/supervisor.ts';
import { UserEnvironment } from './launch/user-environment.ts';
import type { Resources } from './platform/resources.ts';
import { ProfileStore } from './profiles/profile-store.ts';
import { QuickPrompt } from './quick/quick-prompt.ts';
import { Broker } from './secrets/broker.ts';
import { Keychain } from './secrets/keychain.ts';
import { redact } from './secrets/redact.ts';
import type { SendUpstream } from './secrets/upstream.ts';
import { startTour } from './tour/tour.ts';

/** All of Pier that does not depend on Electron. */
export interface Core {
  home: Home;
  log: Log;
  settings: SettingsFile;
  recents: RecentsFile;
  install: Install;
  environment: UserEnvironment;
  keychain: Keychain;
  gateways: GatewayStore;
  gatewayEditor: GatewayEditor;
  profiles: ProfileStore;
  planner: Planner;
  supervisor: Supervisor;
  spares: Spares;
  conversations: Conversations;
  quick: QuickPrompt;
}

export async function startCore(home: Home, resources: Resources, send: SendUpstream): Promise<Core> {
  const environment = new UserEnvironment();
  const keychain = new Keychain(home.id);
  const log = openLog(home, (text) => redact(text, keychain.known));
  const settings = openSettings(home);
  const recents = openRecents(home);
  const install = builtInInstall(resources.pi);
  const tour = await startTour(home);

  const gateways = new GatewayStore(home, new ProviderChecker(modelsSchemaFile(resources.pi)), tour.provider);
  const gatewayEditor = new GatewayEditor(home, gateways, keychain);
  const profiles = new ProfileStore(home, gateways, tour.profile);
  const broker = new Broker(keychain, (id) => gateways.provider(id), send);
  await broker.listen();

  const planner = new Planner({ home, resources, install, profiles, gateways, keychain, broker, environment });
  const supervisor = new Supervisor(home, broker, resources.reaper);
  const spares = new Spares(planner, supervisor);
  const conversations = new Conversations({ home, planner, supervisor }, spares, new History(home, profiles));
  const quick = new QuickPrompt({ home, settings, recents, profiles, planner, spares, conversations, log });
  for (const store of [gateways, profiles]) store.changed.subscribe(() => spares.refresh());

  return {
    home,
    log,
    settings,
    recents,
    install,
    environment,
    keychain,
    gateways,
    gatewayEditor,
    profiles,
    planner,
    supervisor,
    spares,
    conversations,
    quick,
  };
}
