import { rm } from 'node:fs/promises';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { readText, writeText } from '../home/files.ts';
import type { Home } from '../home/home.ts';

/** A desktop entry is unescaped as a string and then again as a command line, and `%` starts a field code. */
export function quoted(argument: string): string {
  const inQuotes = argument.replace(/["`$\\]/g, '\\$&');
  return `"${inQuotes.replaceAll('\\', '\\\\').replaceAll('\n', '\\n').replaceAll('%', '%%')}"`;
}

/** The file by which Linux desktops start a program at login. Each home has its own. */
export class Autostart {
  readonly #path: string;

  constructor(home: Home) {
    const config = process.env.XDG_CONFIG_HOME || join(homedir(), '.config');
    this.#path = join(config, 'autostart', `pier-${home.id}.desktop`);
  }

  /** A desktop's own settings switch an entry off by adding to it. */
  get isOn(): boolean {
    const entry = readText(this.#path);
    return entry !== undefined && !/^(Hidden=true|X-GNOME-Autostart-enabled=false)/m.test(entry);
  }

  enable(command: string[]): Promise<void> {
    const fields = ['Type=Application', 'Name=Pier', `Exec=${command.map(quoted).join(' ')}`, 'Terminal=false'];
    return writeText(this.#path, `[Desktop Entry]\n${fields.join('\n')}\n`);
  }

  disable(): Promise<void> {
    return rm(this.#path, { force: true });
  }
}
