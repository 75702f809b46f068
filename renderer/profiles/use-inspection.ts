import { useState } from 'react';
import type { Inspection } from '../../shared/launch.ts';
import type { ProfileView } from '../../shared/profile.ts';
import { useWindowVisits } from '../guard/use-window-visits.ts';
import { pier, useTopic } from '../pier.ts';
import { useAnswer } from '../ui/use-answer.ts';

interface Inspecting {
  inspection: Inspection | undefined;
  /** Differs whenever the launch may. */
  version: string;
  /** For what changes a launch without changing the profile: a download or a deployment. */
  refresh(): void;
}

export function useInspection(profile: ProfileView): Inspecting {
  const [refreshes, setRefreshes] = useState(0);
  const version = JSON.stringify([
    profile,
    refreshes,
    useWindowVisits(),
    useTopic('installs'),
    useTopic('trusted'),
    useTopic('gateways')?.map(({ revision }) => revision),
  ]);
  const { value } = useAnswer(() => pier.call('profiles.inspect', { name: profile.name }), version);
  return { inspection: value, version, refresh: () => setRefreshes(refreshes + 1) };
}
