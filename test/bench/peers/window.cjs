// An empty window of the manager's size, so that a web page runs on the same engine as Pier.
const { app, BrowserWindow, Menu, session } = require('electron');

Menu.setApplicationMenu(null);
app.whenReady().then(() => {
  session.defaultSession.setSpellCheckerLanguages([]); // Or it would download a dictionary.
  new BrowserWindow({ width: 1080, height: 720 }).loadURL('about:blank');
});
