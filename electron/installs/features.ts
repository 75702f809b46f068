import gte from 'semver/functions/gte.js';

export const OLDEST_PI = '0.84.0';

/** All the ways in which the versions of pi that Pier runs differ. `without` says what a user of an older one gets. */
const FEATURES = {
  defaultTools: { since: '0.84.2', without: undefined },
  priming: { since: '0.86.0', without: 'It cannot be warmed up, which would shorten a conversation’s first request.' },
  disposition: { since: '0.99.0', without: undefined },
  mcp: { since: '0.99.0', without: 'It has no MCP client, so MCP servers are left out.' },
  keptTools: { since: '1.3.0', without: undefined },
  sharedLogins: {
    since: '1.5.1',
    without: 'It cannot share a sign-in safely, so each profile on it signs in by itself.',
  },
} as const;

export type Feature = keyof typeof FEATURES;

interface Versioned {
  version: string;
}

export function has({ version }: Versioned, feature: Feature): boolean {
  return gte(version, FEATURES[feature].since);
}

/** Nothing if it has the feature, or if Pier makes up for the lack. */
export function explainLack(install: Versioned, feature: Feature): string | undefined {
  const { since, without } = FEATURES[feature];
  return has(install, feature) || !without ? undefined : `${without} That needs pi ${since} or later.`;
}

export function lacksOf(install: Versioned): string[] {
  return Object.keys(FEATURES).flatMap((feature) => explainLack(install, feature as Feature) ?? []);
}
