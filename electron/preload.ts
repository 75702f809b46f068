import { contextBridge, ipcRenderer, webUtils } from 'electron';
import { IPC_CHANNEL, type Transport } from '../shared/wire.ts';

const transport: Transport = {
  send: (message) => ipcRenderer.send(IPC_CHANNEL, message),
  listen: (listener) => void ipcRenderer.on(IPC_CHANNEL, (_event, message) => listener(message)),
};

contextBridge.exposeInMainWorld('pier', transport);
contextBridge.exposeInMainWorld('pathOfFile', (file: File) => webUtils.getPathForFile(file));
