import { randomUUID } from 'node:crypto';
import { Conversations } from './conversations/conversations.ts';
import { Spares } from './conversations/spares.ts';
import { createGatewayDesk, type GatewayDesk } from './gateways/gateway-desk.ts';
import { GatewayStore } from './gateways/gateway-store.ts';
import { ProviderChecker } from './gateways/provider-checker.ts';
import { History } from './history/history.ts';
import type { Home } from './home/home.ts';
import { type Log, openLog } from './home/log.ts';
import { openRecents, openSettings, type RecentsFile, type SettingsFile } from './home/preferences.ts';
import { Trash } from './home/trash.ts';
import { modelsSchemaFile } from './installs/built-in.ts';
import { Installs } from './installs/installs.ts';
import { Planner } from './launch/planner.ts';
import { Supervisor } from './launch/supervisor.ts';
import { UserEnvironment } from './launch/user-environment.ts';
import type { Resources } from './platform/resources.ts';
import { ProfileStore } from './profiles/profile-store.ts';
import { QuickPrompt } from './quick/quick-prompt.ts';
import { Broker } from './secrets/broker.ts';
import { Keychain } from './secrets/keychain.ts';
import { redact } from './secrets/redact.ts';
import { Secrets } from './secrets/secrets.ts';
import type { SendUpstream } from './secrets/upstream.ts';
import { startTour } from './tour/tour.ts';

/** All of Pier that does not depend on Electron. */
export interface Core {
  home: Home;
  resources: Resources;
  log: Log;
  settings: SettingsFile;
  recents: RecentsFile;
  trash: Trash;
  installs: Installs;
  environment: UserEnvironment;
  keychain: Keychain;
  secrets: Secrets;
  gateways: GatewayStore;
  gatewayDesk: GatewayDesk;
  profiles: ProfileStore;
  planner: Planner;
  supervisor: Supervisor;
  spares: Spares;
  conversations: Conversations;
  quick: QuickPrompt;
}

export async function startCore(home: Home, resources: Resources, send: SendUpstream): Promise<Core> {
  /** Every child of this run of Pier carries a mark that starts with it. */
  const mark = `${randomUUID()}/`;
  const environment = new UserEnvironment();
  const keychain = new Keychain(home.id);
  const secrets = new Secrets(home, keychain, environment, mark);
  const log = openLog(home, (text) => redact(text, secrets.known));
  const settings = openSettings(home);
  const recents = openRecents(home);
  const trash = new Trash(home);
  const installs = new Installs({ home, resources, settings, environment, trash, log, mark });
  const tour = await startTour(home);

  const gateways = new GatewayStore(home, new ProviderChecker(modelsSchemaFile(resources.pi)), tour.provider);
  const gatewayDesk = createGatewayDesk({ home, resources, gateways, keychain, secrets, environment, trash, send });
  const profiles = new ProfileStore(home, gateways, tour.profile);
  const broker = new Broker(secrets, (id) => gateways.provider(id), send);
  await broker.listen();

  const planner = new Planner({ home, resources, installs, profiles, gateways, secrets, broker, environment });
  const supervisor = new Supervisor(home, broker, resources.reaper, mark);
  const spares = new Spares(planner, supervisor);
  const conversations = new Conversations({ home, planner, supervisor }, spares, new History(home, profiles));
  const quick = new QuickPrompt({ home, settings, recents, profiles, planner, spares, conversations, log });
  for (const store of [installs, gateways, profiles]) store.changed.subscribe(() => spares.refresh());

  return {
    home,
    resources,
    log,
    settings,
    recents,
    trash,
    installs,
    environment,
    keychain,
    secrets,
    gateways,
    gatewayDesk,
    profiles,
    planner,
    supervisor,
    spares,
    conversations,
    quick,
  };
}
