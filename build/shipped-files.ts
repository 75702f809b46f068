import { PI_FILES } from '../electron/installs/pi-files.ts';

const SANDBOX = 'node_modules/@anthropic-ai/sandbox-runtime';
const PLATFORM = `${process.platform}-${process.arch}`;

/** All that the app needs at run time. The rest of node_modules is bundled, or is for development. */
const SHIPPED = [
  'package.json',
  'dist',
  ...['package.json', 'lib', `prebuilds/${PLATFORM}`].map((part) => `node_modules/keytar/${part}`),
  `node_modules/@vscode/ripgrep-${PLATFORM}`,
  ...[`seccomp/${process.arch}`, 'java-proxy-agent/srt-proxy-agent.jar'].map((part) => `${SANDBOX}/vendor/${part}`),
  `${SANDBOX}/LICENSE`,
  ...PI_FILES,
];

/** For a path from the checkout's root, with a leading slash. A folder on the way to a shipped file is shipped too. */
export function isShipped(path: string): boolean {
  return SHIPPED.some((shipped) => `${path}/`.startsWith(`/${shipped}/`) || `/${shipped}`.startsWith(`${path}/`));
}
