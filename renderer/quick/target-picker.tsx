import type { ReactNode } from 'react';
import type { Target } from '../../shared/conversation.ts';
import type { ProfileView } from '../../shared/profile.ts';
import { nameRemoteFolder, splitRemoteFolder } from '../../shared/remote-folder.ts';
import type { QuickState } from '../../shared/topics.ts';
import { pier, useTopic } from '../pier.ts';
import { describeProfile } from '../profiles/describe-profile.ts';
import { PICKER_TITLES } from '../prompt/chips.tsx';
import { Picker } from '../prompt/picker.tsx';
import type { Picking } from '../prompt/use-picking.ts';
import { folderName, withTilde } from '../ui/format.ts';
import type { Option } from '../ui/search.ts';

function chooseFolder(cwd: string | undefined): Promise<void> {
  return pier.call('quick.choose', { cwd });
}

const BROWSE: Option = { label: 'Browse…', choose: () => pier.call('desktop.chooseFolder', {}).then(chooseFolder) };

function typedFolder(query: string, host: string | undefined): Option | undefined {
  const path = host ? nameRemoteFolder(host, query) : query;
  return /^(~|\/|\\|[a-z]:[\\/])/i.test(query)
    ? { label: query, detail: `Use this folder${host ? ` on ${host}` : ''}`, choose: () => chooseFolder(path) }
    : undefined;
}

function optionsFor({ field, target, quick, picking }: Props, profiles: ProfileView[]): Option[] {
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
    case 'cwd': {
      // A profile's own folder may not be among the recent ones, and Enter alone must keep it.
      const isListed = target.cwd === quick.scratchFolder || quick.folders.some(({ path }) => path === target.cwd);
      return [
        ...(isListed ? [] : [folder(target.cwd, folderName(target.cwd), withTilde(target.cwd, quick.userHome))]),
        ...quick.folders.map(({ path, profile }) =>
          folder(path, folderName(path), `${withTilde(path, quick.userHome)} · ${profile}`),
        ),
        folder(quick.scratchFolder, 'Scratch', 'A folder of Pier’s own, away from your files'),
      ];
    }
    default:
      return picking.options[field]();
  }
}

interface Props {
  field: keyof Target;
  target: Target;
  quick: QuickState;
  picking: Picking;
  onClose(): void;
}

export function TargetPicker(props: Props): ReactNode {
  const { field, quick, onClose } = props;
  const host = splitRemoteFolder(quick.scratchFolder)?.host;
  const options = optionsFor(props, useTopic('profiles') ?? []);
  return (
    <Picker
      placeholder={PICKER_TITLES[field]}
      options={options}
      {...(field === 'cwd' && { fromQuery: (query) => typedFolder(query, host), always: host ? undefined : BROWSE })}
      onClose={onClose}
    />
  );
}
