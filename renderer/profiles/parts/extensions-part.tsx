import { File, Folder, X } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { isRemotePackage } from '../../../shared/packages.ts';
import { pier } from '../../pier.ts';
import { Busy } from '../../ui/busy.tsx';
import { Button } from '../../ui/button.tsx';
import { Group, LIST } from '../../ui/choices.tsx';
import { ExplainedTick } from '../../ui/explained-tick.tsx';
import { FailureCard } from '../../ui/failure-card.tsx';
import { CONTROL } from '../../ui/form.tsx';
import { useAttempt } from '../../ui/use-attempt.ts';
import { useJob } from '../../ui/use-job.ts';
import { editProfile, type PartProps } from './use-profile-form.ts';

const LISTS = {
  packages: { label: 'Packages', one: 'package', placeholder: 'npm:name, git:host/owner/name or a folder' },
  extensions: { label: 'Extensions', one: 'extension', placeholder: '~/pi/my-extension.ts' },
  skills: { label: 'Skills', one: 'skill', placeholder: '~/skills/release' },
  prompts: { label: 'Prompt templates', one: 'prompt template', placeholder: '~/prompts/review.md' },
};

interface Props extends PartProps {
  onLaunchChanged(): void;
}

function ResourceList({ profile, field, onLaunchChanged }: Props & { field: keyof typeof LISTS }): ReactNode {
  const { label, one, placeholder } = LISTS[field];
  const listed = profile[field];
  const [typed, setTyped] = useState('');
  const { problem, run } = useAttempt();
  const download = useJob<string>();

  const save = (entries: string[]): Promise<unknown> => editProfile(profile.name, { [field]: [...new Set(entries)] });
  const fetch = (source: string): Promise<true | undefined> =>
    download.run((options) => pier.call('packages.fetch', { source }, options).then(() => true));
  const add = async (entry: string | undefined): Promise<void> => {
    if (!entry || (field === 'packages' && isRemotePackage(entry) && !(await fetch(entry)))) return;
    await save([...listed, entry]);
    setTyped('');
  };
  const browse = (kind: 'File' | 'Folder', icon: ReactNode): ReactNode => (
    <Button
      className="h-8 px-2!"
      aria-label={`Choose a ${one}’s ${kind.toLowerCase()}`}
      title={`Choose a ${kind.toLowerCase()}`}
      onClick={() => run(() => pier.call(`desktop.choose${kind}`, {}).then(add))}
    >
      {icon}
    </Button>
  );

  return (
    <Group label={label}>
      <ul className={LIST}>
        {listed.map((entry) => (
          <li key={entry} className="flex items-center py-0.5 pr-1 pl-2.5">
            <span className="mr-auto font-mono text-xs wrap-anywhere select-text">{entry}</span>
            {field === 'packages' && isRemotePackage(entry) && (
              <Button
                look="quiet"
                aria-label={`Update ${entry}`}
                onClick={() => run(() => fetch(entry).then(onLaunchChanged))}
              >
                Update
              </Button>
            )}
            <Button
              look="quiet"
              aria-label={`Remove ${entry}`}
              onClick={() => run(() => save(listed.filter((other) => other !== entry)))}
            >
              <X />
            </Button>
          </li>
        ))}
      </ul>
      <form
        className="flex gap-2"
        onSubmit={(event) => {
          event.preventDefault();
          run(() => add(typed.trim()));
        }}
      >
        <input
          aria-label={`New ${one}`}
          className={CONTROL}
          placeholder={placeholder}
          value={typed}
          onChange={({ target }) => setTyped(target.value)}
        />
        {(field === 'extensions' || field === 'prompts') && browse('File', <File />)}
        {browse('Folder', <Folder />)}
        <Button type="submit" className="h-8" aria-label={`Add ${one}`}>
          Add
        </Button>
      </form>
      {download.isRunning && <Busy onCancel={download.cancel}>{download.updates.at(-1) ?? 'Starting…'}</Busy>}
      {problem && <FailureCard problem={problem} />}
    </Group>
  );
}

export function ExtensionsPart(props: Props): ReactNode {
  const { name, follow_pi } = props.profile;
  const { problem, run } = useAttempt();
  return (
    <>
      <ExplainedTick
        label="Follow my own pi"
        help="Its extensions, packages, skills, prompts, AGENTS.md, settings, sign-ins and trust decisions apply as they change, with no review. Pier leaves them untouched."
        isOn={follow_pi}
        onChange={(isOn) => run(() => editProfile(name, { follow_pi: isOn }))}
      />
      {problem && <FailureCard problem={problem} />}
      {Object.keys(LISTS).map((field) => (
        <ResourceList key={field} field={field as keyof typeof LISTS} {...props} />
      ))}
    </>
  );
}
