// What Pier and its extension inside pi say to each other.

export const LEASE_VARIABLE = 'PIER_LEASE';
export const BROKER_VARIABLE = 'PIER_BROKER';
export const NONCE_VARIABLE = 'PIER_NONCE';

/** The lease travels in a header of its own, because a key in auth.json would outrank it as the API key. */
export const LEASE_HEADER = 'x-pier-lease';
/** Added by the companion's own hook, so a pi in which the companion is not loaded cannot send it by accident. */
export const GATED_HEADER = 'x-pier-gated';
/** Marks a request that the broker answers itself. */
export const PRIME_HEADER = 'x-pier-prime';

export const PRIME_COMMAND = 'pier-prime';
export const RETRACT_COMMAND = 'pier-retract';
export const GATE_PATH = '/gate';

/** The key of the status that holds the proof. It goes over pi's stdout, which the agent's shell cannot write to. */
export const PROOF_KEY = 'pier-proof';

export interface Proof {
  nonce: string;
  cwd: string;
  sessionFile?: string;
  /** Real paths of the loaded skills. */
  skills: string[];
}

export interface GateRequest {
  pid: number;
  tool: string;
  input: Record<string, unknown>;
  /** For a file tool: the path that it will touch, with every link followed. */
  target?: { path: string; exists: boolean };
}

export type Verdict = { allow: true } | { allow: false; reason: string };

export const READING_TOOLS = ['read', 'grep', 'find', 'ls'];
export const WRITING_TOOLS = ['write', 'edit'];
