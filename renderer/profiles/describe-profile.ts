import type { Install } from '../../shared/install.ts';
import type { ProfileView } from '../../shared/profile.ts';
import { TOUR } from '../../shared/tour.ts';
import { folderName } from '../ui/format.ts';

export function describeProfile({ name, model, pi, ssh, isReadable }: ProfileView, installs: Install[] = []): string {
  if (name === TOUR) return 'Built in, with scripted replies';
  if (!isReadable) return 'Cannot be read';
  const install = pi && `pi ${installs.find(({ id }) => id === pi)?.version || folderName(pi)}`;
  return [model || 'pi’s default model', install, ssh && `on ${ssh.host}`].filter(Boolean).join(' · ');
}
