export const PI_PACKAGE = '@earendil-works/pi-coding-agent';
export const PI: string = `node_modules/${PI_PACKAGE}`;

/** All that the built-in pi needs at run time, from the folder of Pier's libraries. None of it depends on the platform. */
export const PI_FILES = [
  ...['package.json', 'README.md', 'CHANGELOG.md', 'docs', 'examples', 'schemas'].map((part) => `${PI}/${part}`),
  ...['bundle', 'core/export-html', 'modes/interactive/theme', 'modes/interactive/assets'].map(
    (part) => `${PI}/dist/${part}`,
  ),
  ...['jiti', 'quickjs-wasi', '@silvia-odwyer/photon-node'].map((name) => `node_modules/${name}`),
];
