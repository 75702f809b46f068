// What a dry run and Verify report.

import type { Problem } from './problem.ts';
import { counted } from './text.ts';

export interface ContractCheck {
  label: string;
  path: string;
  /** It would stop a launch. */
  fault?: Pick<Problem, 'message' | 'hint'>;
}

/** A workspace's launch.json, against what the profile renders now. */
export interface Deployment {
  workspace: string;
  path: string;
  /** Whether the profile has been deployed there, and so answers for it. */
  isDeployed: boolean;
  /** `foreign` is another profile's or program's file, and `blocked` a link or a folder in its place. */
  state: 'current' | 'stale' | 'missing' | 'foreign' | 'blocked';
  diff: string;
}

export interface DryRun {
  ok: boolean;
  checks: ContractCheck[];
  /** Flaws of the personality, which stop nothing. */
  warnings: string[];
  launchJson: string;
  /** The workspace that was asked about or else the profile's folder, and all that it is deployed to. */
  deployments: Deployment[];
}

export const LAYERS = ['contract', 'prompt', 'skills', 'tools', 'reads', 'context', 'environment', 'sandbox'] as const;

export type Layer = (typeof LAYERS)[number];

export const STANDINGS = { holds: 'holds', gap: 'known gap', not_applicable: 'not applicable' } as const;

export type Standing = keyof typeof STANDINGS;

export interface Check {
  name: string;
  layer: Layer;
  standing: Standing;
  /** False only for a gap. */
  ok: boolean;
  detail: string;
}

export interface Verification {
  ok: boolean;
  guarded: boolean;
  /** pi's version. */
  pi: string;
  at: number;
  checks: Check[];
}

/** A row of the conformance table. */
export interface Conformance {
  profile: string;
  verification?: Verification;
  /** The profile, its files or its install have changed since. */
  isStale: boolean;
  /** A layer that Verify did not reach is left out. */
  layers: Partial<Record<Layer, Standing>>;
}

export function standingsOf(checks: Check[]): Conformance['layers'] {
  const worstFirst = ['gap', 'holds', 'not_applicable'] as const;
  return Object.fromEntries(
    [...Map.groupBy(checks, ({ layer }) => layer)].map(([layer, own]) => [
      layer,
      worstFirst.find((standing) => own.some((check) => check.standing === standing)),
    ]),
  );
}

export function describeVerification({ ok, guarded, checks }: Verification): string {
  const gaps = checks.filter((check) => !check.ok).length;
  if (!guarded) return 'Not guarded';
  return ok ? 'Every layer holds' : counted(gaps, 'known gap');
}

export function describeDeployment({ state, isDeployed }: Deployment): string {
  return {
    current: isDeployed ? 'Deployed, and up to date' : 'Not deployed from here, but up to date',
    stale: 'Stale',
    missing: isDeployed ? 'Missing' : 'Not deployed',
    foreign: 'Holds another contract',
    blocked: 'Not a plain file',
  }[state];
}
