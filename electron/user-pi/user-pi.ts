import { existsSync, statSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { listFolder, readText } from '../home/files.ts';
import { parseDocument } from '../home/jsonc.ts';
import type { Environment } from '../launch/login-environment.ts';
import { fromHome, isWithin, withAncestors } from '../platform/paths.ts';

/** What Pier makes for itself or hands over in another way, and what pi writes to as it runs. */
const NOT_LINKED =
  /^((settings|models|models-store|mcp|mcp-auth|auth|trust)\.json.*|(APPEND_)?SYSTEM\.md|extensions|skills|prompts|themes|sessions|npm|git|install|bin|tmp|.*\.(log|lock)(\.\d)?)$/;

/** The user's own pi set-up, which Pier only ever reads. */
export class UserPi {
  readonly folder: string;

  /** Inside one of Pier's own pis, the variable names a profile's agent dir and not the user's. */
  constructor({ PI_CODING_AGENT_DIR: chosen }: Environment, pierHome: string) {
    const folder = chosen && fromHome(chosen);
    this.folder = folder && !isWithin(pierHome, folder) ? folder : join(homedir(), '.pi', 'agent');
  }

  /** One of its JSON files, or nothing if there is none. */
  read(name: string): Record<string, unknown> {
    const path = join(this.folder, name);
    const text = readText(path);
    return text?.trim() ? parseDocument(path, text) : {};
  }

  /** As in pi, the nearest folder with a decision applies. */
  trusts(cwd: string): boolean | undefined {
    const decisions = this.read('trust.json');
    return withAncestors(cwd)
      .map((folder) => decisions[folder])
      .find((decision) => typeof decision === 'boolean');
  }

  /** All else that pi and its extensions look for in an agent dir: AGENTS.md, key bindings, sub-agents and the like. */
  links(): Record<string, string> {
    const paths = listFolder(this.folder)
      .filter((name) => !NOT_LINKED.test(name))
      .map((name) => [name, join(this.folder, name)] as const);
    // Windows lets anyone link a folder, but not a file.
    const canLink = (path: string): boolean =>
      existsSync(path) && (process.platform !== 'win32' || statSync(path).isDirectory());
    return Object.fromEntries(paths.filter(([, path]) => canLink(path)));
  }
}
