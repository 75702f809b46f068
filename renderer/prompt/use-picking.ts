import { useState } from 'react';
import type { Choices, Target } from '../../shared/conversation.ts';
import { splitModel } from '../../shared/models.ts';
import { PERMISSION_MODES, PERMISSION_SUMMARIES } from '../../shared/permissions.ts';
import { PierError } from '../../shared/problem.ts';
import type { ProfileView } from '../../shared/profile.ts';
import { capitalized } from '../../shared/text.ts';
import { useModelFacts } from '../conversation/use-model-facts.ts';
import { pier, useTopic } from '../pier.ts';
import { type Option, search } from '../ui/search.ts';
import type { Surface } from './built-in-commands.ts';

export interface Picking {
  /** Whose picker is open. */
  field: keyof Target | undefined;
  open(field: keyof Target | undefined): void;
  options: Record<keyof Choices, () => Option[]>;
  /** Nothing for a model that does not think. */
  thinkingLabel: string | undefined;
  pick: Surface['pick'];
}

/** The profile's cycling list comes first. */
function modelsOf({ runnableModels: models = [], cycle_models = [] }: Partial<ProfileView> = {}): string[] {
  return [...new Set([...cycle_models.filter((model) => models.includes(model)), ...models])];
}

/** The choices of a conversation, or with none, of the one that the quick prompt will start. */
export function usePicking(target: Target, conversation: string | undefined): Picking {
  const [field, open] = useState<keyof Target>();
  const profile = useTopic('profiles')?.find(({ name }) => name === target.profile);
  const levels = useModelFacts(target.model)?.thinking ?? ['off'];
  const thinking = [target.thinking, profile?.thinking].find((level) => level && levels.includes(level));

  const option = (choice: Choices, isCurrent: boolean, label: string, detail?: string): Option => ({
    label,
    detail,
    isCurrent,
    choose: () =>
      conversation
        ? pier.call('conversations.configure', { conversation, ...choice })
        : pier.call('quick.choose', choice),
  });
  const options: Picking['options'] = {
    model: () =>
      modelsOf(profile).map((model) =>
        option({ model }, model === target.model, splitModel(model).id, splitModel(model).gateway),
      ),
    thinking: () => levels.map((level) => option({ thinking: level }, level === thinking, capitalized(level))),
    permissions: () =>
      PERMISSION_MODES.map((mode) =>
        option({ permissions: mode }, mode === target.permissions, capitalized(mode), PERMISSION_SUMMARIES[mode]),
      ),
  };

  async function pick(picked: keyof Choices, words: string): Promise<void> {
    if (!words) return open(picked);
    const all = options[picked]();
    const [best] = [...all.filter(({ label, detail }) => `${detail}/${label}` === words), ...search(all, words)];
    if (!best)
      throw new PierError({
        code: 'not_found',
        message: `No ${picked} matches “${words}”.`,
        hint: `Type /${picked} alone to choose from a list.`,
      });
    await best.choose();
  }

  return {
    field,
    open,
    options,
    pick,
    thinkingLabel: levels.length > 1 ? capitalized(thinking ?? 'default') : undefined,
  };
}
