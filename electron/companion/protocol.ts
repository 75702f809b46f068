// What Pier and its extension inside pi say to each other.
import type { AuthEvent, AuthPrompt, ImageContent, TextContent } from '@earendil-works/pi-ai';
import type { SlashCommand } from '../../shared/prompt.ts';
import type { Thinker } from '../../shared/thinking.ts';

export const LEASE_VARIABLE = 'PIER_LEASE';
export const BROKER_VARIABLE = 'PIER_BROKER';
/** Set only where Pier follows the conversation, and so not in pi's terminal UI. */
export const NONCE_VARIABLE = 'PIER_NONCE';
/** The one folder whose `.pi/` may load. */
export const TRUSTED_VARIABLE = 'PIER_TRUSTED';
/** Tools to switch on, for a pi that has no setting for it. */
export const TOOLS_VARIABLE = 'PIER_TOOLS';
/** Set for a guarded profile. */
export const GUARD_VARIABLE = 'PIER_GUARD';
/** The names of the MCP servers that Pier bridges, if there are any. */
export const BRIDGES_VARIABLE = 'PIER_BRIDGES';
/** Set for a pi that runs errands, so that no prompt in a conversation can ask for one. */
export const ERRAND_VARIABLE = 'PIER_ERRAND';

/** The lease travels in a header of its own, because a key in auth.json would outrank it as the API key. */
export const LEASE_HEADER = 'x-pier-lease';
/** Added by the companion's own hook, so a pi in which the companion is not loaded cannot send it by accident. */
export const GATED_HEADER = 'x-pier-gated';
/** A random value in one pi's memory. It tells that pi from its shell, which has the same lease. */
export const CALLER_HEADER = 'x-pier-caller';
/** Marks a request that the broker answers itself. */
export const PRIME_HEADER = 'x-pier-prime';

/** The kind of session entry that marks where in its tree a conversation goes on. */
export const LEAF_ENTRY = 'pier.leaf';

export const PRIME_COMMAND = 'pier-prime';
export const RETRACT_COMMAND = 'pier-retract';
export const ERRAND_COMMAND = 'pier-errand';
export const ERRAND_KEY = 'pier-errand';
export const GATE_PATH = '/gate';
export const SERVED_TOOL_PATH = '/tool';
export const BRIDGE_OFFER_PATH = '/bridge/offer';
export const BRIDGE_PROMPT_PATH = '/bridge/prompt';
export const CHECK_IN_PATH = '/check-in';
/** The key of a status that says why a bridged server cannot be used. */
export const BRIDGE_KEY = 'pier-bridge';
/** The key of a status that says what an extension could not do outside a terminal. */
export const TERMINAL_KEY = 'pier-terminal';

/** pi waits for the answer: in a conversation between a step's tools and its next request, in a terminal before a session. */
export interface CheckIn {
  pid: number;
  sessionFile?: string;
}

export interface Clearance {
  refusal?: string;
}

/** The key of the status that holds the proof. It goes over pi's stdout, which the agent's shell cannot write to. */
export const PROOF_KEY = 'pier-proof';

export interface Proof {
  nonce: string;
  cwd: string;
  sessionFile?: string;
}

export interface GateRequest {
  pid: number;
  tool: string;
  input: Record<string, unknown>;
  /** For a file tool: the path that it will touch, with every link followed. */
  target?: { path: string; exists: boolean; isInSkill?: boolean };
  /** For a tool of pi's MCP client that its server marks as read-only: that server's namespace. */
  readOnlyIn?: string;
}

/** `mayAsk` leaves the call to the user of pi's terminal UI. Where there is none, it is refused. */
export type Verdict = { allow: true } | { allow: false; reason: string; mayAsk?: boolean };

/** A tool that pi offers to the model and Pier executes. */
export interface ServedTool {
  name: string;
  label: string;
  description: string;
  /** Without it, the tool is not listed in pi's prompt. */
  promptSnippet?: string;
  /** A JSON Schema. */
  parameters: object;
}

export type ServedCall = Pick<GateRequest, 'tool' | 'input'>;

export interface ServedResult {
  content: (TextContent | ImageContent)[];
  details?: unknown;
  isError?: boolean;
}

export interface BridgeOffer {
  revision: number;
  /** Left out for a caller that has this revision. */
  tools?: ServedTool[];
  commands: SlashCommand[];
  troubles: string[];
  duplicates: string[];
}

/** What an MCP server's prompt comes to. */
export interface Expansion {
  text: string;
  images: ImageContent[];
}

/** What a feature's route answers. */
export type RouteAnswer<Result> = { result: Result } | { failure: string };

export const READING_TOOLS = ['read', 'grep', 'find', 'ls'];
export const WRITING_TOOLS = ['write', 'edit'];

export interface SurveyRequest {
  scope: 'user' | 'project';
  cwd: string;
  agentDir: string;
  /** The text of that scope's settings.json. */
  settings?: string;
}

/** Absolute paths. As in pi's settings, a skill, prompt or theme that is switched off starts with `-`. */
export interface SurveyResult extends Record<'extensions' | 'skills' | 'prompts' | 'themes', string[]> {
  packages: { source: string; isInstalled: boolean }[];
  /** Where a change could change the answer. */
  folders: string[];
}

export interface ProviderState {
  id: string;
  /** The name of its sign-in, if it has one. */
  signIn?: string;
  isFromExtension: boolean;
  /** Empty unless pi has credentials for it. */
  models: ({ id: string; name: string } & Thinker)[];
}

/** What only code inside pi can see of it. */
export interface Observation {
  /** The file that defines the `read` tool. pi's own has a name in place of a path. */
  readSource?: string;
  skills: string[];
  contextFiles: string[];
  variables: string[];
}

/** Verify's stand-in for a model. */
export const PROBE_MODEL = 'pier-probe/pier-probe';

export interface ErrandTypes {
  /** Adds the stand-in, which answers at that address. */
  addProbeModel: { input: { baseUrl: string }; result: null; news: never };
  observe: { input: null; result: Observation; news: never };
  survey: { input: SurveyRequest; result: SurveyResult; news: never };
  providers: { input: null; result: ProviderState[]; news: never };
  /** A question comes as an input dialog whose title is its JSON. */
  signIn: { input: { provider: string }; result: null; news: AuthEvent; question: AuthPrompt };
  signOut: { input: { provider: string }; result: null; news: never };
}

export type ErrandMessage = { news: unknown } | { result: unknown } | { error: string };
