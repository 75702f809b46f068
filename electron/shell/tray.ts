import { basename, join } from 'node:path';
import { app, Menu, type MenuItemConstructorOptions, Tray } from 'electron';
import type { Approval } from '../../shared/approval.ts';
import type { ConversationSummary } from '../../shared/conversation.ts';
import type { Place } from '../../shared/place.ts';
import type { Problem } from '../../shared/problem.ts';
import type { Release } from '../../shared/settings.ts';
import { describeCall } from '../../shared/tool-text.ts';
import { TOUR } from '../../shared/tour.ts';
import type { Core } from '../core.ts';
import { coalesced } from '../platform/async.ts';
import { diagnosticsItem } from './diagnostics-menu.ts';
import { menuLabel } from './menu-label.ts';
import { scheduleItems } from './schedule-menu.ts';
import { taskItems, taskItemsChanged } from './task-menu.ts';

type TrayState = 'idle' | 'working' | 'needs-you';

const TOOLTIPS: Record<TrayState, string> = {
  idle: 'Pier',
  working: 'Pier is working',
  'needs-you': 'Pier needs you',
};

const TURN_LABELS = { 'needs-you': 'Needs you', working: 'Working', unread: 'Unread', idle: '' };

export interface TrayActions {
  openQuick(conversation?: string): void;
  openManager(place?: Place): void;
  openImport(): void;
  placeCommand(): void;
  openLink(url: string): void;
  hotkeyProblem(): Problem | undefined;
}

/** A menu has room only for the start of a command and the end of a path. */
function describeApproval(approval: Approval): string {
  const { verb, subject } = describeCall(approval);
  return menuLabel(`${verb} ${subject === approval.input.path ? basename(subject) : subject.slice(0, 200)}`);
}

interface Shown {
  newer?: Release;
  hotkey: string;
  profiles: string[];
  profile: string;
  tasks: MenuItemConstructorOptions[];
  turns: (Pick<ConversationSummary, 'id' | 'title' | 'state'> & { asks: string[] })[];
}

/** Everything is in the menu, because a click on the icon is not reported on every Linux desktop. */
function menuFor({ newer, hotkey, profiles, profile, tasks, turns }: Shown, core: Core, actions: TrayActions): Menu {
  const turnItems = turns
    .toSorted((one, other) => Number(other.asks.length > 0) - Number(one.asks.length > 0))
    .flatMap(({ id, title, state, asks }) =>
      (asks.length > 0 ? asks.map((ask) => `${ask} · ${menuLabel(title, 24)}`) : [menuLabel(title)]).map((text) => ({
        label: `${TURN_LABELS[state]}: ${text}`,
        click: () => actions.openQuick(id),
      })),
    );
  const template: MenuItemConstructorOptions[] = [
    { label: 'Quick Prompt', accelerator: hotkey, registerAccelerator: false, click: () => actions.openQuick() },
    {
      label: `Profile: ${menuLabel(profile)}`,
      submenu: profiles.map((name) => ({
        label: name === TOUR ? `${TOUR} (scripted)` : menuLabel(name),
        type: 'radio',
        checked: name === profile,
        click: () => core.quick.choose({ profile: name }),
      })),
    },
    ...tasks,
    { type: 'separator' },
    ...(turnItems.length > 0 ? turnItems : [{ label: 'No running turns', enabled: false }]),
    { type: 'separator' },
    ...(newer ? [{ label: `Get Pier ${menuLabel(newer.version)}…`, click: () => actions.openLink(newer.url) }] : []),
    { label: 'Open Manager', click: () => actions.openManager() },
    { label: 'Import…', click: () => actions.openImport() },
    { label: 'Put “pier” on the PATH', click: () => actions.placeCommand() },
    diagnosticsItem(core, actions.hotkeyProblem),
    { label: 'Quit Pier', click: () => app.quit() },
  ];
  return Menu.buildFromTemplate(template);
}

export function createTray(core: Core, icons: string, actions: TrayActions): Tray {
  const icon = (state: TrayState): string =>
    join(icons, `tray-${state}${process.platform === 'darwin' ? 'Template' : ''}.png`);
  const tray = new Tray(icon('idle'));
  let drawn = '';

  const update = (): void => {
    const shown: Shown = {
      newer: core.updates?.state.newer,
      hotkey: core.settings.read().value.hotkey,
      profiles: core.profiles.names(),
      profile: core.quick.state.target.profile,
      tasks: [...taskItems(core), ...scheduleItems(core.schedules, actions.openManager)],
      turns: core.conversations.open.flatMap(({ summary: { id, title, state }, transcript }) =>
        state === 'idle' ? [] : [{ id, title, state, asks: transcript.approvals.map(describeApproval) }],
      ),
    };
    if (JSON.stringify(shown) === drawn) return;
    drawn = JSON.stringify(shown);
    const busy = shown.turns.some((turn) => turn.state === 'working') ? 'working' : 'idle';
    const state = shown.turns.some((turn) => turn.state === 'needs-you') ? 'needs-you' : busy;
    tray.setImage(icon(state));
    tray.setToolTip(TOOLTIPS[state]);
    tray.setContextMenu(menuFor(shown, core, actions));
  };

  update();
  const updateSoon = coalesced(update, 50); // Redrawing takes milliseconds, which a first request should not wait for.
  for (const part of [core.conversations, core.profiles, core.settings, core.quick, core.schedules.scheduler])
    part.changed.subscribe(updateSoon);
  core.updates?.changed.subscribe(updateSoon);
  taskItemsChanged.subscribe(updateSoon);
  if (process.platform !== 'darwin') tray.on('click', () => actions.openQuick());
  return tray;
}
