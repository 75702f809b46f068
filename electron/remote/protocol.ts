// What Pier and its relay on a host say to each other: one JSON message a line, with bytes in base64.
import type { Environment } from '../launch/login-environment.ts';

/** A plan names these in place of what only the host knows, and the relay fills them in. */
export const STAND_INS = {
  agentDir: '/(host)/agent',
  /** The profile's files lie below it, each at the path that it has on this machine. */
  files: '/(host)/files',
  sessionDir: '/(host)/sessions',
  sessionFile: '/(host)/session.jsonl',
  broker: 'http://127.0.0.1:(port)',
};

export const NODE_NEEDED = '22.19';
/** What pi's `grep` and `find` run. */
export const SEARCH_TOOLS = ['rg', 'fd'];
/** Each side names it after its own platform, so they agree only where the programs can run. */
export const TOOLS_PARCEL = `tools-${process.platform}-${process.arch}`;
export const MAX_MESSAGE_BYTES = 8 * 1024 * 1024;
/** Either side gives the link up when it has heard nothing for this many keep-alives. */
const MISSED_KEEP_ALIVES = 4;

export interface Opening {
  /** Left out, pi works in an empty folder that goes with it. */
  folder?: string;
  piVersion: string;
  /** The name of the parcel with the profile's files, if it has any. */
  parcel?: string;
  keepAliveMs: number;
}

export interface Order {
  args: string[];
  /** Pier's and the profile's. The rest is the host's own. */
  env: Environment;
  /** The host's variables that pi gets although they look like credentials. */
  passed: string[];
  files: Record<string, string>;
  links: Record<string, string>;
  /** Whether pi may use the sign-ins that the host has. */
  usesLogins: boolean;
}

/** With no data, that connection has closed. */
export interface SocketMessage {
  type: 'socket';
  id: number;
  data?: string;
  isNew?: boolean;
}

export type ToHost =
  | SocketMessage
  | { type: 'ping' }
  | ({ type: 'open' } & Opening)
  | { type: 'file'; parcel: string; path: string; data: string; isExecutable: boolean }
  | { type: 'link'; parcel: string; path: string; target: string }
  | { type: 'seal'; parcel: string }
  | { type: 'session'; data: string }
  | ({ type: 'start' } & Order)
  | { type: 'stdin'; data?: string }
  | { type: 'terminate' | 'jobs' }
  | { type: 'look'; id: number; path: string };

export function piParcel(version: string): string {
  return `pi-${version}`;
}

/** JSON without its own line break would join whatever a login script printed last. */
export function toLine(message: object): string {
  return `\n${JSON.stringify(message)}\n`;
}

/** Counts beats and not time, so a machine that was busy or asleep first reads what has arrived. */
export function keepAlive(ms: number, ping: () => void, onSilence: () => void): { heard(): void; stop(): void } {
  let missed = 0;
  const timer = setInterval(() => (++missed > MISSED_KEEP_ALIVES ? onSilence() : ping()), ms);
  return {
    heard(): void {
      missed = 0;
    },
    stop: () => clearInterval(timer),
  };
}
