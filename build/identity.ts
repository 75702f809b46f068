import manifest from '../package.json' with { type: 'json' };

/** What both packagers call the app. */
export const identity = { id: 'dev.pier.app', name: manifest.productName, executable: 'pier-desktop' };
