import manifest from '../package.json' with { type: 'json' };

/** What the system and the packagers call the app. Electron itself reads these fields of package.json. */
export const identity = {
  /** Reverse-DNS, and the name of the desktop entry: Wayland's portal binds a hotkey for no other kind of app. */
  id: manifest.desktopName.replace(/\.desktop$/, ''),
  name: manifest.productName,
  description: manifest.description,
  command: manifest.name,
  executable: `${manifest.name}-desktop`,
  /** Such as https://api.github.com/repos/OWNER/NAME/releases/latest. With none, Pier never looks for a newer Pier. */
  releaseFeed: '',
};
