import { create } from 'zustand';
import type { InstallJob } from '../../shared/install.ts';
import { pier } from '../pier.ts';

const useStore = create<{ jobs: InstallJob[] }>(() => ({ jobs: [] }));
let isWatching = false;

export function useJobs(): InstallJob[] {
  if (!isWatching) void pier.call('installs.watchJobs', {}, { onUpdate: (jobs) => useStore.setState({ jobs }) });
  isWatching = true;
  return useStore().jobs;
}
