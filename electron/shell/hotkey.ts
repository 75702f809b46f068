import { globalShortcut } from 'electron';
import { PierError, type Problem, problemOf } from '../../shared/problem.ts';

export class Hotkey {
  /** Why the stored hotkey is not bound. */
  problem: Problem | undefined;
  readonly #onPress: () => void;
  #bound: string | undefined;

  constructor(onPress: () => void) {
    this.#onPress = onPress;
  }

  /** For the hotkey in the settings, where there is nobody to throw to. */
  follow(hotkey: string): void {
    try {
      this.bind(hotkey);
      this.problem = undefined;
    } catch (error) {
      this.problem = problemOf(error);
    }
  }

  /** The old hotkey is let go only once the new one is held. */
  bind(hotkey: string): void {
    if (hotkey === this.#bound) return;
    const fault = this.#register(hotkey);
    if (fault) {
      throw new PierError({
        code: 'conflict',
        message: `The hotkey ${hotkey} ${fault}.`,
        hint: 'Choose another under Settings, or bind `pier quick` to a key in your desktop’s settings.',
        place: { section: 'settings' },
      });
    }
    if (this.#bound) globalShortcut.unregister(this.#bound);
    this.#bound = hotkey;
  }

  #register(hotkey: string): string | undefined {
    if (/^((Control|Ctrl|Command|Cmd)\w*\+|Shift\+)?.$/i.test(hotkey)) return 'is one that other apps need';
    try {
      return globalShortcut.register(hotkey, this.#onPress)
        ? undefined
        : 'is taken by another program, or this desktop allows none';
    } catch {
      return 'is not a key combination';
    }
  }
}
