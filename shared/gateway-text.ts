import type { Refresh } from './gateway.ts';
import type { Problem } from './problem.ts';
import { counted, firstFew } from './text.ts';

export function describeRefresh({ added, unlisted, note }: Refresh): string {
  const names = firstFew(unlisted, 5);
  const news = added > 0 ? `Added ${counted(added, 'model')}.` : 'No new models.';
  return [news, names && `No longer listed, but kept: ${names}.`, note].filter(Boolean).join(' ');
}

export function profilesUsing(gateway: string, profiles: { name: string; model?: string }[]): string[] {
  return profiles.filter(({ model }) => model?.startsWith(`${gateway}/`)).map(({ name }) => name);
}

export function profilesOn(model: string, profiles: { name: string; model?: string }[]): string[] {
  return profiles.filter((profile) => profile.model === model).map(({ name }) => name);
}

/** To follow the sentence that says what was removed. */
export function describeOrphans(profiles: string[]): string {
  return profiles.length > 0 ? ` These profiles now need another model: ${profiles.join(', ')}.` : '';
}

export function unknownPreset(id: string): Problem {
  const message = `There is no preset “${id}” that takes a key.`;
  return { code: 'invalid', message, hint: 'See `pier gateway presets`.', field: 'preset' };
}

export function typedModelIds(text: string): string[] {
  return text.split(',').flatMap((id) => id.trim() || []);
}
