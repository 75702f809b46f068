export interface Settings {
  /** An Electron accelerator. */
  hotkey: string;
  /** The profile of the quick prompt, and of `pier run` when it names none. */
  profile: string;
}
