import { Menu, type MenuItemConstructorOptions, type WebContents } from 'electron';

/** Electron gives a page no right-click menu of its own. */
export function addContextMenu(page: WebContents): void {
  page.on('context-menu', (_event, { isEditable, selectionText, editFlags }) => {
    const copy: MenuItemConstructorOptions = { role: 'copy', enabled: editFlags.canCopy };
    const editing: MenuItemConstructorOptions[] = [
      { role: 'cut', enabled: editFlags.canCut },
      copy,
      { role: 'paste' },
      { role: 'selectAll' },
    ];
    if (isEditable || selectionText) Menu.buildFromTemplate(isEditable ? editing : [copy]).popup();
  });
}
