import { globalShortcut } from 'electron';
import { PierError, type Problem, problemOf } from '../../shared/problem.ts';

export class Hotkey {
  /** Why no hotkey is bound. */
  problem: Problem | undefined;
  readonly #onPress: () => void;
  #bound: string | undefined;

  constructor(hotkey: string, onPress: () => void) {
    this.#onPress = onPress;
    try {
      this.bind(hotkey);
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
    this.problem = undefined;
  }

  #register(hotkey: string): string | undefined {
    try {
      return globalShortcut.register(hotkey, this.#onPress)
        ? undefined
        : 'is taken by another program, or this desktop allows none';
    } catch {
      return 'is not a key combination';
    }
  }
}
