import { SquarePen } from 'lucide-react';
import type { ReactNode } from 'react';
import { type Place, SECTIONS } from '../../shared/place.ts';
import { capitalized } from '../../shared/text.ts';
import { NewReleaseMark } from '../installs/new-release-mark.tsx';
import { Palette } from '../palette/palette.tsx';
import { goTo } from '../pier.ts';
import { Button } from '../ui/button.tsx';
import { chordLabel } from '../ui/kbd.tsx';
import { Logo } from '../ui/logo.tsx';
import { SHORTCUTS } from '../ui/shortcuts.ts';
import { SECTION_ICONS } from './sections.ts';
import { startConversation } from './start-conversation.ts';

function SectionButton({ section, isCurrent }: { section: Place['section']; isCurrent: boolean }): ReactNode {
  const Icon = SECTION_ICONS[section];
  return (
    <button
      type="button"
      aria-current={isCurrent ? 'page' : undefined}
      title={capitalized(section)}
      className="relative flex h-7 items-center gap-2 rounded-md px-2 font-medium text-muted hover:bg-hover aria-[current]:bg-selected aria-[current]:text-ink"
      onClick={() => goTo({ section })}
    >
      <Icon /> <span className="max-lg:sr-only">{capitalized(section)}</span>
      {section === 'installs' && <NewReleaseMark />}
    </button>
  );
}

/** In a small window, only its icons. */
export function Sidebar({ current }: { current: Place['section'] }): ReactNode {
  return (
    <nav
      aria-label="Sections"
      className="flex w-48 shrink-0 flex-col gap-0.5 border-r border-line bg-panel px-2 pb-2 max-lg:w-[47px] short:gap-0 short:py-1"
    >
      <div className="flex h-12 shrink-0 items-center gap-2 px-1.25 text-base font-semibold short:hidden">
        <Logo className="size-5" /> <span className="max-lg:sr-only">Pier</span>
      </div>
      <Button
        title={`New conversation (${chordLabel(SHORTCUTS.newConversation)})`}
        className="mb-2 w-full gap-2! px-1.75! short:mb-1"
        onClick={() => void startConversation()}
      >
        <SquarePen className="text-muted" /> <span className="max-lg:sr-only">New conversation</span>
      </Button>
      {SECTIONS.map((section) => (
        <SectionButton key={section} section={section} isCurrent={section === current} />
      ))}
      <Palette />
    </nav>
  );
}
