import { Brain, Cpu, Folder, type LucideIcon, Shield, UserRound } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Target } from '../../shared/conversation.ts';
import { splitModel } from '../../shared/models.ts';
import { splitRemoteFolder } from '../../shared/remote-folder.ts';
import { capitalized } from '../../shared/text.ts';
import { useAction } from '../palette/actions.ts';
import { Button } from '../ui/button.tsx';
import { folderName } from '../ui/format.ts';
import { chordLabel } from '../ui/kbd.tsx';
import { SHORTCUTS, useShortcut } from '../ui/shortcuts.ts';
import type { Picking } from './use-picking.ts';

const FIELDS: Record<keyof Target, { name: string; icon: LucideIcon; chord: string }> = {
  profile: { name: 'Profile', icon: UserRound, chord: SHORTCUTS.profile },
  model: { name: 'Model', icon: Cpu, chord: SHORTCUTS.model },
  thinking: { name: 'Thinking', icon: Brain, chord: SHORTCUTS.thinking },
  cwd: { name: 'Folder', icon: Folder, chord: SHORTCUTS.folder },
  permissions: { name: 'Permissions', icon: Shield, chord: SHORTCUTS.permissions },
};

interface Props {
  target: Target;
  picking: Picking;
}

interface ChipProps extends Props {
  field: keyof Target;
  label: string;
  showsChord: boolean;
}

/** With more letters than this in the labels, the keys beside them would cut them short. */
const ROOM_FOR_LABELS = 36;

function Chip({ field, label, target, picking, showsChord }: ChipProps): ReactNode {
  const { name, icon: Icon, chord } = FIELDS[field];
  const isOpen = picking.field === field;
  const toggle = (): void => picking.open(isOpen ? undefined : field);
  useShortcut(chord, toggle);
  useAction(`Choose the ${field === 'thinking' ? 'thinking level' : name.toLowerCase()}`, toggle, chord);
  return (
    <Button
      look="quiet"
      className={`min-w-0 aria-expanded:bg-selected ${label.length < 8 ? 'shrink-0' : ''}`}
      aria-expanded={isOpen}
      title={`${name}: ${target[field] || label} (${chordLabel(chord)})`}
      chord={showsChord && field !== 'thinking' ? chord : undefined}
      onClick={toggle}
    >
      <Icon className={field === 'permissions' && target.permissions === 'auto' ? 'text-warn' : ''} />
      <span className="sr-only">{name}:</span>
      <span className="truncate text-ink">{label}</span>
    </Button>
  );
}

/** Who answers, with which model, where and how freely. */
export function Chips({
  fields,
  scratchFolder,
  mayShowChords = false,
  ...props
}: Props & { fields: (keyof Target)[]; scratchFolder?: string; mayShowChords?: boolean }): ReactNode {
  const { target, picking } = props;
  const labels = {
    profile: target.profile,
    model: splitModel(target.model).id.split('/').at(-1) || 'pi’s default',
    thinking: picking.thinkingLabel,
    cwd: target.cwd === scratchFolder && !splitRemoteFolder(target.cwd) ? 'Scratch' : folderName(target.cwd),
    permissions: capitalized(target.permissions),
  };
  const showsChord = mayShowChords && Object.values(labels).join('').length <= ROOM_FOR_LABELS;
  return fields.map(
    (field) =>
      labels[field] && <Chip key={field} field={field} label={labels[field]} showsChord={showsChord} {...props} />,
  );
}

export const PICKER_TITLES: Record<keyof Target, string> = {
  profile: 'Choose a profile',
  model: 'Choose a model',
  thinking: 'Choose a thinking level',
  cwd: 'Choose a recent folder, or type a path from ~ or /',
  permissions: 'Choose what runs without asking',
};
