import type { Problem } from './problem.ts';

/** What will run for a profile. A secret's value is never in it. */
export interface LaunchPreview {
  /** As a shell would take it, with each option on a line. */
  command: string[];
  cwd: string;
  variables: { name: string; value?: string }[];
  agentDir: string;
  files: { name: string; text: string }[];
  links: { name: string; target: string }[];
}

export interface Inspection {
  /** Why it cannot start as it stands. */
  problem?: Problem;
  /** What it leaves out that the user may expect it to have. */
  notices: string[];
  preview?: LaunchPreview;
}

/** How to start pi's terminal UI. It works for as long as the call that gave it stays open. */
export interface TerminalLaunch {
  command: [file: string, ...args: string[]];
  cwd: string;
  env: Record<string, string>;
  notices: string[];
}

export interface ServerStatus {
  name: string;
  state: 'connected' | 'disabled' | 'needs-auth' | 'failed';
  tools: string[];
  error?: string;
}
