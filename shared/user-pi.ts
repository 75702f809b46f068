/** What following the user's own pi would bring. It never holds a secret. */
export interface UserPiReview {
  folder: string;
  /** Of what was shown, so that adopting it cannot cover a later change. */
  digest: string;
  /** `key` says in words where its key comes from. */
  gateways: { id: string; host?: string; key: string }[];
  signIns: string[];
  extensions: string[];
  packages: string[];
  skills: string[];
  prompts: string[];
  /** AGENTS.md and the like. */
  files: string[];
  trustDecisions: number;
  servers: { name: string; target: string }[];
  notes: string[];
}

export interface Adoption {
  profile: string;
  /** What could not be brought along, and why. */
  notes: string[];
}
