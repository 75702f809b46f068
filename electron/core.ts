import { randomUUID } from 'node:crypto';
import { rmSync } from 'node:fs';
import { identity } from '../shared/identity.ts';
import { Bridges } from './bridge/bridges.ts';
import { Budgets } from './budgets/budgets.ts';
import { Changes } from './changes/changes.ts';
import { Conversations } from './conversations/conversations.ts';
import { Drafts } from './conversations/drafts.ts';
import { Spares } from './conversations/spares.ts';
import { Failover } from './failover/failover.ts';
import { createGatewayDesk, type GatewayDesk } from './gateways/gateway-desk.ts';
import { GatewayStore } from './gateways/gateway-store.ts';
import { ProviderChecker } from './gateways/provider-checker.ts';
import { Verifications } from './guard/verifications.ts';
import { History } from './history/history.ts';
import { DiskWatch } from './home/disk-watch.ts';
import { listFolder } from './home/files.ts';
import { type Home, makePrivateFolder } from './home/home.ts';
import { type Log, openLog } from './home/log.ts';
import { openRecents, openSettings, type RecentsFile, type SettingsFile } from './home/preferences.ts';
import { Trash } from './home/trash.ts';
import { watchFolders } from './home/watch-folders.ts';
import { HttpTools } from './http-tools/http-tools.ts';
import { Bundles } from './imports/bundles.ts';
import { modelsSchemaFile } from './installs/built-in.ts';
import { Installs } from './installs/installs.ts';
import { Errands } from './launch/errands.ts';
import { FolderEnvironments } from './launch/folder-environment.ts';
import { Planner } from './launch/planner.ts';
import { Supervisor } from './launch/supervisor.ts';
import { Survey } from './launch/survey.ts';
import { UserEnvironment } from './launch/user-environment.ts';
import { Packages } from './packages/packages.ts';
import type { Resources } from './platform/resources.ts';
import { ProfileDesk } from './profiles/profile-desk.ts';
import { ProfileEditor } from './profiles/profile-editor.ts';
import { ProfileStore } from './profiles/profile-store.ts';
import { QuickPrompt } from './quick/quick-prompt.ts';
import { Recovery } from './recovery.ts';
import { Schedules } from './schedules/schedules.ts';
import { schedulesFolder } from './schedules/store.ts';
import { Broker } from './secrets/broker.ts';
import { Keychain } from './secrets/keychain.ts';
import { scrub } from './secrets/scrub.ts';
import { Secrets } from './secrets/secrets.ts';
import type { SendUpstream } from './secrets/upstream.ts';
import { Subjects } from './subjects/subjects.ts';
import { Tasks } from './tasks/tasks.ts';
import { startTour } from './tour/tour.ts';
import { Trust } from './trust/trust.ts';
import { Updates } from './updates/updates.ts';
import { Ledger } from './usage/ledger.ts';
import { Voice } from './voice/voice.ts';

/** What runs a conversation, and what the other features stand on. */
export interface Foundation {
  /** Every child of this run of Pier carries a mark that starts with it. */
  mark: string;
  broker: Broker;
  home: Home;
  resources: Resources;
  log: Log;
  settings: SettingsFile;
  recents: RecentsFile;
  trash: Trash;
  disk: DiskWatch;
  installs: Installs;
  environment: UserEnvironment;
  keychain: Keychain;
  secrets: Secrets;
  gateways: GatewayStore;
  gatewayDesk: GatewayDesk;
  profiles: ProfileStore;
  profileDesk: ProfileDesk;
  trust: Trust;
  packages: Packages;
  survey: Survey;
  send: SendUpstream;
  errands: Errands;
  planner: Planner;
  supervisor: Supervisor;
  spares: Spares;
  history: History;
  changes: Changes;
  conversations: Conversations;
  drafts: Drafts;
  ledger: Ledger;
  budgets: Budgets;
  quick: QuickPrompt;
}

/** All of Pier that does not depend on Electron. */
export interface Core extends Foundation {
  bundles: Bundles;
  bridges: Bridges;
  httpTools: HttpTools;
  verifications: Verifications;
  failover: Failover;
  tasks: Tasks;
  subjects: Subjects;
  schedules: Schedules;
  voice: Voice;
  /** Only with a release feed. */
  updates?: Updates;
  recovery: Recovery;
}

export async function startCore(home: Home, resources: Resources, send: SendUpstream, version: string): Promise<Core> {
  const foundation = await startFoundation(home, resources, send);
  const subjects = new Subjects(foundation);
  const feed = process.env.PIER_RELEASE_FEED ?? identity.releaseFeed;
  return {
    ...foundation,
    bundles: new Bundles(foundation),
    recovery: new Recovery(foundation),
    bridges: new Bridges(foundation),
    httpTools: new HttpTools(foundation),
    verifications: new Verifications(foundation),
    failover: new Failover(foundation),
    tasks: new Tasks(foundation),
    voice: new Voice(foundation),
    subjects,
    updates: feed ? new Updates(foundation, feed, version) : undefined,
    schedules: new Schedules({ ...foundation, subjects }),
  };
}

async function startFoundation(home: Home, resources: Resources, send: SendUpstream): Promise<Foundation> {
  const mark = `${randomUUID()}/`;
  const environment = new UserEnvironment();
  const keychain = new Keychain(home.id, mark);
  const secrets = new Secrets(home, keychain, environment, mark);
  const log = openLog(home, (text) => scrub(text, secrets.known));
  const settings = openSettings(home);
  const recents = openRecents(home);
  const trash = new Trash(home);
  const disk = new DiskWatch(home.path);
  const installs = new Installs({ home, resources, settings, environment, trash, log, mark });
  rmSync(home.errands, { recursive: true, force: true }); // What a Pier that was killed left behind.
  const tour = await startTour(home);

  const gateways = new GatewayStore(home, new ProviderChecker(modelsSchemaFile(resources.pi)), tour.provider);
  const gatewayDesk = createGatewayDesk({ home, resources, gateways, keychain, secrets, environment, trash, send });
  const profiles = new ProfileStore(home, gateways, tour.profile);
  const broker = new Broker(secrets, (id) => gateways.provider(id), send);
  await broker.listen();

  const trust = new Trust(home, () => secrets.known);
  const packages = new Packages({ home, installs, environment, mark });
  const survey = new Survey({ home, resources, installs, environment, mark });
  const planner = new Planner({
    ...{ home, resources, installs, profiles, gateways, secrets, broker, environment, packages, survey, trust },
    mark,
    folderEnvironments: new FolderEnvironments(mark),
    pinModel: (profile): Promise<string> => profileDesk.pinModel(profile),
  });
  const supervisor = new Supervisor(home, broker, resources.reaper, mark);
  const spares = new Spares(planner, supervisor);
  const history = new History({ home, profiles, resources, environment, trash, log });
  const changes = new Changes({ home, environment, log, history, mark });
  const conversations = new Conversations(
    {
      home,
      profiles,
      planner,
      supervisor,
      changes,
      history,
      log,
      requireBudget: (profile): Promise<void> => budgets.require(profile),
    },
    spares,
  );
  const ledger = new Ledger({ home, disk, log, gateways, conversations });
  const budgets = new Budgets({ broker, ledger, profiles, supervisor });
  const quick = new QuickPrompt({ home, settings, recents, profiles, planner, spares, conversations, changes, log });
  const drafts = new Drafts({ home, disk, log, profiles, conversations, quick });
  const errands = new Errands(home, planner, supervisor);
  const editor = new ProfileEditor({ home, profiles, gateways, installs, keychain, trash });
  const profileDesk = new ProfileDesk({
    ...{ home, settings, gateways, profiles, editor, secrets, trust },
    ...{ errands, supervisor, spares, conversations, quick, ledger },
  });

  for (const store of [installs, gateways, profiles, trust, packages]) store.changed.subscribe(() => spares.refresh());
  for (const folder of [home.gateways, home.profiles]) makePrivateFolder(folder);
  watchFolders(
    () => [home.gateways],
    () => gateways.changed.emit(),
  );
  watchFolders(
    () => [
      home.profiles,
      ...listFolder(home.profiles).flatMap((name) => [home.profileFolder(name), schedulesFolder(home, name)]),
    ],
    () => profiles.changed.emit(),
  );

  return {
    mark,
    broker,
    home,
    resources,
    log,
    settings,
    recents,
    trash,
    disk,
    installs,
    environment,
    keychain,
    secrets,
    gateways,
    gatewayDesk,
    profiles,
    profileDesk,
    trust,
    packages,
    survey,
    send,
    errands,
    planner,
    supervisor,
    spares,
    history,
    changes,
    conversations,
    drafts,
    ledger,
    budgets,
    quick,
  };
}
