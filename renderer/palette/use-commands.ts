import {
  ClipboardCopy,
  CornerDownRight,
  type LucideIcon,
  Plus,
  Power,
  Scan,
  SquarePen,
  SunMoon,
  ZoomIn,
  ZoomOut,
} from 'lucide-react';
import { useMemo } from 'react';
import type { ConversationSummary } from '../../shared/conversation.ts';
import { describeSource } from '../../shared/install.ts';
import { type Place, SECTIONS } from '../../shared/place.ts';
import { THEMES } from '../../shared/settings.ts';
import { capitalized } from '../../shared/text.ts';
import { titleOf } from '../installs/install-detail.tsx';
import { SECTION_ICONS } from '../manager/sections.ts';
import { startConversation } from '../manager/start-conversation.ts';
import { goTo, NEW, pier, useTopic } from '../pier.ts';
import { copyDiagnostics } from '../settings/diagnostics-field.tsx';
import { setZoom, stepZoom, useZoom } from '../settings/zoom.ts';
import { folderName } from '../ui/format.ts';
import { SHORTCUTS } from '../ui/shortcuts.ts';
import { useAnswer } from '../ui/use-answer.ts';
import { useActions } from './actions.ts';

export interface Command {
  label: string;
  /** Searched too. */
  detail?: string;
  icon: LucideIcon;
  chord?: string;
  time?: number;
  run(): unknown;
}

function leadingTo(place: Place, label: string, detail?: string): Command {
  return { label, detail, icon: place.id === NEW ? Plus : SECTION_ICONS[place.section], run: () => goTo(place) };
}

const EVERYWHERE: Command[] = [
  { label: 'New conversation', icon: SquarePen, chord: SHORTCUTS.newConversation, run: () => startConversation() },
  ...SECTIONS.map((section) => leadingTo({ section }, capitalized(section), 'Page')),
  leadingTo({ section: 'profiles', id: NEW }, 'New profile', 'Add a profile'),
  leadingTo({ section: 'gateways', id: NEW }, 'New gateway', 'Add a gateway'),
  leadingTo({ section: 'bundles', id: NEW }, 'Import a bundle', 'A zip, a folder, a URL or JSON'),
  leadingTo({ section: 'installs', id: NEW }, 'New install', 'Install a pi'),
  leadingTo({ section: 'schedules', id: NEW }, 'New schedule', 'Add a schedule'),
  ...THEMES.map((theme) => ({
    label: `${capitalized(theme)} theme`,
    icon: SunMoon,
    run: () => pier.call('settings.set', { theme }),
  })),
];

/** Stands in while the list is read again, so that a quick Enter finds its conversation. */
let lastListed: ConversationSummary[] | undefined;

/** The topic has only the recent ones. */
async function listAll(signal: AbortSignal): Promise<ConversationSummary[]> {
  lastListed = await pier.call('history.list', {}, { signal });
  return lastListed;
}

/** All that the palette reaches. Among equal matches the earlier wins, so the page's own actions come first. */
export function useCommands(quit: () => void): Command[] {
  const { actions } = useActions();
  const profiles = useTopic('profiles') ?? [];
  const gateways = useTopic('gateways') ?? [];
  const installs = useTopic('installs') ?? [];
  const zoom = useZoom();
  const recent = useTopic('conversations');
  const summaries = useAnswer(listAll).value ?? lastListed ?? recent;
  const conversations = useMemo(
    () =>
      (summaries ?? []).map(({ id, title, profile, cwd, updatedAt }) => ({
        ...leadingTo({ section: 'conversations', id }, title, `${profile || 'Terminal'} · ${folderName(cwd)}`),
        time: updatedAt,
      })),
    [summaries],
  );
  return [
    ...actions
      .filter(({ title }) => !EVERYWHERE.some(({ label }) => label === title))
      .map(({ title, chord, run }) => ({ label: title, icon: CornerDownRight, chord, run })),
    ...EVERYWHERE,
    { label: 'Zoom in', icon: ZoomIn, chord: SHORTCUTS.zoomIn, run: () => stepZoom(zoom, 1) },
    { label: 'Zoom out', icon: ZoomOut, chord: SHORTCUTS.zoomOut, run: () => stepZoom(zoom, -1) },
    { label: 'Reset the zoom', icon: Scan, chord: SHORTCUTS.resetZoom, run: () => setZoom(100) },
    {
      label: 'Copy diagnostics',
      detail: 'For a bug report',
      icon: ClipboardCopy,
      run: () => copyDiagnostics().then(() => goTo({ section: 'settings' })),
    },
    { label: 'Quit Pier', icon: Power, run: quit },
    ...profiles.map(({ name }) => leadingTo({ section: 'profiles', id: name }, name, 'Profile')),
    ...gateways.map(({ id }) => leadingTo({ section: 'gateways', id }, id, 'Gateway')),
    ...installs.map((install) =>
      leadingTo(
        { section: 'installs', id: install.id },
        titleOf(install),
        `Install · ${describeSource(install, installs)}`,
      ),
    ),
    ...profiles.map(({ name }) => ({
      label: `New conversation with ${name}`,
      icon: SquarePen,
      run: () => startConversation(name),
    })),
    ...conversations,
  ];
}
