import type { Problem } from './problem.ts';

/** How Pier stands with an MCP server whose client it is. */
export interface BridgeStatus {
  server: string;
  state: 'connecting' | 'connected' | 'failed';
  /** By the names that the model sees. */
  tools: string[];
  /** As commands, without the slash. */
  prompts: string[];
  /** With the templates. */
  resources: number;
  problem?: Problem;
  /** Where else the profile gets the same server, as sentences. */
  duplicates: string[];
}
