import { use } from 'react';
import type { InputOf } from '../../../shared/contract.ts';
import type { ProfileView } from '../../../shared/profile.ts';
import { pier } from '../../pier.ts';
import { TabForm, useEdits } from '../../ui/use-edits.ts';

type Changes = Omit<InputOf<'profiles.edit'>, 'name'>;

export interface PartProps {
  profile: ProfileView;
}

export function editProfile(name: string, changes: Changes): Promise<ProfileView> {
  return pier.call('profiles.edit', { name, ...changes });
}

/** A part's fields. `convert` turns them into the contract's terms, and of those only the changed ones are saved. */
export function useProfileForm<Values extends { [Field in keyof Changes]?: unknown }>(
  { name }: ProfileView,
  stored: Values,
  convert: (values: Values) => Changes,
): ReturnType<typeof useEdits<Values>> & { save(): Promise<void> } {
  const edits = useEdits(use(TabForm), stored);
  const save = async (): Promise<void> => {
    const changes = Object.entries(convert(edits.values)).filter(([field]) => field in edits.changed);
    await editProfile(name, Object.fromEntries(changes));
    edits.reset();
  };
  return { ...edits, save };
}
