import type { ProfileView } from '../../shared/profile.ts';
import { TOUR } from '../../shared/tour.ts';

export function describeProfile({ name, model }: ProfileView): string {
  return name === TOUR ? 'Built in, with scripted replies' : model || 'Cannot be read';
}
