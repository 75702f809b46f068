import type { ReactNode } from 'react';
import type { Target } from '../../shared/conversation.ts';
import { splitModel } from '../../shared/models.ts';
import { PERMISSION_MODES, PERMISSION_SUMMARIES } from '../../shared/permissions.ts';
import type { ProfileView } from '../../shared/profile.ts';
import type { QuickState } from '../../shared/topics.ts';
import { pier } from '../pier.ts';
import { describeProfile } from '../profiles/describe-profile.ts';
import { capitalized, folderName, withTilde } from '../ui/format.ts';
import { Picker } from './picker.tsx';
import type { Option } from './search.ts';

const PLACEHOLDERS: Record<keyof Target, string> = {
  profile: 'Choose a profile',
  model: 'Choose a model',
  cwd: 'Choose a recent folder, or type a path from ~ or /',
  permissions: 'Choose what runs without asking',
};

function chooseFolder(cwd: string | undefined): Promise<void> {
  return pier.call('quick.choose', { cwd });
}

const BROWSE: Option = { label: 'Browse…', choose: () => pier.call('desktop.chooseFolder', {}).then(chooseFolder) };

function typedFolder(query: string): Option | undefined {
  return /^(~|\/|\\|[a-z]:[\\/])/i.test(query)
    ? { label: query, detail: 'Use this folder', choose: () => chooseFolder(query) }
    : undefined;
}

/** The profile's cycling list comes first. */
function modelsOf({ models = [], cycle_models = [] }: Partial<ProfileView> = {}): string[] {
  return [...new Set([...cycle_models.filter((model) => models.includes(model)), ...models])];
}

function optionsFor(field: keyof Target, target: Target, quick: QuickState, profiles: ProfileView[]): Option[] {
  const { conversation } = quick;
  // A conversation can change its model and mode. Another profile or folder means another conversation.
  const change = (choice: Partial<Pick<Target, 'model' | 'permissions'>>) => (): Promise<void> =>
    conversation
      ? pier.call('conversations.configure', { conversation, ...choice })
      : pier.call('quick.choose', choice);
  const folder = (path: string, label: string, detail: string): Option => ({
    label,
    detail,
    isCurrent: path === target.cwd,
    choose: () => chooseFolder(path),
  });

  switch (field) {
    case 'profile':
      return profiles.map((profile) => ({
        label: profile.name,
        detail: describeProfile(profile),
        isCurrent: profile.name === target.profile,
        choose: () => pier.call('quick.choose', { profile: profile.name }),
      }));
    case 'model':
      return modelsOf(profiles.find(({ name }) => name === target.profile)).map((model) => ({
        label: splitModel(model).id,
        detail: splitModel(model).gateway,
        isCurrent: model === target.model,
        choose: change({ model }),
      }));
    case 'permissions':
      return PERMISSION_MODES.map((permissions) => ({
        label: capitalized(permissions),
        detail: PERMISSION_SUMMARIES[permissions],
        isCurrent: permissions === target.permissions,
        choose: change({ permissions }),
      }));
    case 'cwd':
      return [
        ...quick.folders.map(({ path, profile }) =>
          folder(path, folderName(path), `${withTilde(path, quick.userHome)} · ${profile}`),
        ),
        folder(quick.scratchFolder, 'Scratch', 'A folder of Pier’s own, away from your files'),
      ];
  }
}

interface Props {
  field: keyof Target;
  target: Target;
  quick: QuickState;
  profiles: ProfileView[];
  onClose(): void;
}

export function TargetPicker({ field, target, quick, profiles, onClose }: Props): ReactNode {
  const options = optionsFor(field, target, quick, profiles);
  return (
    <Picker
      placeholder={PLACEHOLDERS[field]}
      options={options}
      {...(field === 'cwd' && { fromQuery: typedFolder, always: BROWSE })}
      onClose={onClose}
    />
  );
}
