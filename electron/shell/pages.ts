import { readFile } from 'node:fs/promises';
import { extname, join } from 'node:path';
import {
  BrowserWindow,
  type BrowserWindowConstructorOptions,
  nativeTheme,
  protocol,
  session,
  shell,
  systemPreferences,
} from 'electron';
import { isSafeLink } from '../../shared/links.ts';
import { isWithin } from '../platform/paths.ts';
import type { Resources } from '../platform/resources.ts';
import { addContextMenu } from './context-menu.ts';

const SCHEME = 'pier-app';
export const PAGE_ORIGIN = `${SCHEME}://pier`;

const POLICY = [
  "default-src 'none'",
  "script-src 'self'",
  "style-src 'self'",
  "img-src 'self' data:",
  // These do not fall back to default-src.
  "base-uri 'none'",
  "form-action 'none'",
  "frame-ancestors 'none'",
].join('; ');
const CONTENT_TYPES: Record<string, string> = { '.html': 'text/html', '.js': 'text/javascript', '.css': 'text/css' };

const isPageUrl = (url = ''): boolean => url.startsWith(`${PAGE_ORIGIN}/`);

/** Must run before Electron is ready. */
export function registerPageScheme(): void {
  protocol.registerSchemesAsPrivileged([
    { scheme: SCHEME, privileges: { standard: true, secure: true, codeCache: true } },
  ]);
}

/** Pier's own pages get the microphone while voice is on. Nothing else is ever granted. */
export function answerPermissions(isVoiceOn: () => boolean): void {
  const grants = (permission: string, url: string | undefined, media: (string | undefined)[]): boolean =>
    permission === 'media' && `${media}` === 'audio' && isPageUrl(url) && isVoiceOn();
  session.defaultSession.setPermissionRequestHandler((_contents, permission, answer, details) => {
    const isGranted = grants(permission, details.requestingUrl, ('mediaTypes' in details && details.mediaTypes) || []);
    if (!isGranted || process.platform !== 'darwin') answer(isGranted);
    else systemPreferences.askForMediaAccess('microphone').then(answer, () => answer(false));
  });
  session.defaultSession.setPermissionCheckHandler((_contents, permission, _origin, { requestingUrl, mediaType }) =>
    grants(permission, requestingUrl, [mediaType]),
  );
}

/** A page is held back until Pier has started, since nothing would hear its first calls. */
export function servePages({ pages }: Resources, started: Promise<void>): void {
  protocol.handle(SCHEME, async ({ url }) => {
    await started;
    const path = join(pages, new URL(url).pathname);
    const content = isPageUrl(url) && isWithin(pages, path) ? await readFile(path).catch(() => undefined) : undefined;
    const headers = {
      'content-type': `${CONTENT_TYPES[extname(path)] ?? 'text/plain'}; charset=utf-8`,
      'x-content-type-options': 'nosniff',
      'content-security-policy': POLICY,
    };
    return new Response(content, { headers, status: content ? 200 : 404 });
  });
}

/** What a window shows until its page is drawn. */
export function pageColour(): string {
  return nativeTheme.shouldUseDarkColors ? '#18191b' : '#ffffff';
}

/** A hidden, sandboxed window that can show nothing but its page. */
export function createPageWindow(
  resources: Resources,
  page: 'quick' | 'manager',
  options: BrowserWindowConstructorOptions,
): BrowserWindow {
  const window = new BrowserWindow({
    ...options,
    show: false,
    backgroundColor: pageColour(),
    webPreferences: { preload: resources.preload, sandbox: true, contextIsolation: true, spellcheck: false },
  });
  const { webContents } = window;
  addContextMenu(webContents);
  webContents.setWindowOpenHandler(({ url }) => {
    if (isSafeLink(url)) void shell.openExternal(url);
    return { action: 'deny' };
  });
  // All lasting state is in this process, so a reload loses nothing. The pause keeps a crash loop from spinning.
  webContents.on('render-process-gone', () => setTimeout(() => window.isDestroyed() || webContents.reload(), 500));
  void window.loadURL(`${PAGE_ORIGIN}/${page}.html`);
  return window;
}
