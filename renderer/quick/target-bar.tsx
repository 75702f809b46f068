import { Cpu, Folder, type LucideIcon, Shield, UserRound } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Target } from '../../shared/conversation.ts';
import { splitModel } from '../../shared/models.ts';
import type { QuickState } from '../../shared/topics.ts';
import { Button } from '../ui/button.tsx';
import { capitalized, folderName } from '../ui/format.ts';
import { chordLabel } from '../ui/kbd.tsx';
import { SHORTCUTS, useShortcut } from '../ui/shortcuts.ts';

interface ChipProps {
  name: 'profile' | 'model' | 'folder' | 'permissions';
  icon: LucideIcon;
  label: string;
  value: string;
  isOpen: boolean;
  showsChord: boolean;
  onPick(): void;
}

function Chip({ name, icon: Icon, label, value, isOpen, showsChord, onPick }: ChipProps): ReactNode {
  const chord = SHORTCUTS[name];
  useShortcut(chord, onPick);
  return (
    <Button
      look="quiet"
      className={`min-w-0 aria-expanded:bg-selected ${label.length < 8 ? 'shrink-0' : ''}`}
      aria-expanded={isOpen}
      title={`${value} (${chordLabel(chord)})`}
      chord={showsChord ? chord : undefined}
      onClick={onPick}
    >
      <Icon className={value === 'auto' && name === 'permissions' ? 'text-warn' : ''} />
      <span className="sr-only">{capitalized(name)}:</span>
      <span className="truncate text-ink">{label}</span>
    </Button>
  );
}

interface Props {
  target: Target;
  quick: QuickState;
  picking: keyof Target | undefined;
  onPick(field: keyof Target): void;
  /** Actions, at the far end. */
  children: ReactNode;
}

/** Who answers, with which model, where and how freely. */
export function TargetBar({ target, quick, picking, onPick, children }: Props): ReactNode {
  const chip = (field: keyof Target): Omit<ChipProps, 'name' | 'icon' | 'label'> => ({
    value: target[field],
    isOpen: picking === field,
    showsChord: !quick.conversation, // Beside a conversation, its own keys need the room.
    onPick: () => onPick(field),
  });
  return (
    <footer className="mt-auto flex h-10 shrink-0 items-center border-t border-line bg-panel px-2 text-xs">
      <Chip name="profile" icon={UserRound} label={target.profile} {...chip('profile')} />
      <Chip name="model" icon={Cpu} label={splitModel(target.model).id || 'pi’s default'} {...chip('model')} />
      <Chip
        name="folder"
        icon={Folder}
        label={target.cwd === quick.scratchFolder ? 'Scratch' : folderName(target.cwd)}
        {...chip('cwd')}
      />
      <Chip name="permissions" icon={Shield} label={capitalized(target.permissions)} {...chip('permissions')} />
      <div className="ml-auto flex shrink-0 pl-2">{children}</div>
    </footer>
  );
}
