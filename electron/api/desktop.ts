import type { Place } from '../../shared/place.ts';
import { PierError, type Problem } from '../../shared/problem.ts';
import { Signal } from '../platform/signal.ts';

/** What the contract's handlers need of the tray, the windows and the hotkey. */
export interface Desktop {
  /** The manager's place, the hotkey's problem or the start at login changed. */
  changed: Signal;
  place: Place;
  problem: Problem | undefined;
  startsAtLogin: boolean;
  setStartsAtLogin(isOn: boolean): Promise<void>;
  toggleQuick(): void;
  showQuick(): void;
  hideQuick(): void;
  resizeQuick(height: number): void;
  openManager(place?: Place): void;
  /** Throws if the hotkey cannot be had, and then keeps the old one. */
  bindHotkey(hotkey: string): void;
  chooseFolder(): Promise<string | undefined>;
  chooseFile(): Promise<string | undefined>;
  chooseSavePath(name: string): Promise<string | undefined>;
  /** Shows a file or folder in the system's file manager. */
  revealFolder(path: string): void;
  /** In the system's browser. Throws unless it is an http or https address. */
  openLink(url: string): void;
  copy(text: string): void;
}

function noDisplay(): never {
  throw new PierError({
    code: 'conflict',
    message: 'Pier was started with no display, so it has no windows.',
    hint: 'Use `pier run`, or run `pier quit` and start Pier from a desktop.',
  });
}

export const HEADLESS: Desktop = {
  changed: new Signal(),
  place: { section: 'conversations' },
  problem: undefined,
  startsAtLogin: false,
  setStartsAtLogin: noDisplay,
  toggleQuick: noDisplay,
  showQuick: noDisplay,
  hideQuick: noDisplay,
  resizeQuick: noDisplay,
  openManager: noDisplay,
  bindHotkey: noDisplay,
  chooseFolder: noDisplay,
  chooseFile: noDisplay,
  chooseSavePath: noDisplay,
  revealFolder: noDisplay,
  openLink: noDisplay,
  copy: noDisplay,
};
