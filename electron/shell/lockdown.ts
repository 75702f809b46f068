import { app, type Session, type WebContents } from 'electron';

const refuse = (event: { preventDefault(): void }): void => event.preventDefault();

function lockContents(contents: WebContents): void {
  contents.on('will-frame-navigate', refuse).on('will-redirect', refuse).on('will-attach-webview', refuse);
  contents.setWindowOpenHandler(() => ({ action: 'deny' }));
}

function lockSession(session: Session): void {
  session.setPermissionRequestHandler((_contents, _permission, answer) => answer(false));
  session.setPermissionCheckHandler(() => false);
  session.on('will-download', refuse);
  // Left on, it downloads a dictionary.
  session.setSpellCheckerEnabled(false);
  session.setSpellCheckerLanguages([]);
}

/**
 * Electron allows all of this unless it is told otherwise, so every session and page starts with nothing, and
 * `pages.ts` makes the exceptions. Must run before Electron is ready.
 */
export function lockDown(): void {
  // Since Electron 44, any server that asks `net` would get the first of the user's certificates, and so their name.
  app.on('select-client-certificate', (event, _page, _url, _certificates, choose) => {
    refuse(event);
    choose();
  });
  app.on('session-created', lockSession);
  app.on('web-contents-created', (_event, contents) => lockContents(contents));
}
