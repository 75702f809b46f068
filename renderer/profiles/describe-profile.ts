import type { ProfileView } from '../../shared/profile.ts';
import { TOUR } from '../../shared/tour.ts';

export function describeProfile({ name, model, pi, isReadable }: ProfileView): string {
  if (name === TOUR) return 'Built in, with scripted replies';
  if (!isReadable) return 'Cannot be read';
  // A path says little in a narrow list.
  const install = pi && (/[\\/]/.test(pi) ? 'your own pi' : `pi ${pi}`);
  return [model || 'pi’s default model', install].filter(Boolean).join(' · ');
}
