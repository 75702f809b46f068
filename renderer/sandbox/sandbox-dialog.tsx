import type { ReactNode } from 'react';
import { type Sandbox, sandboxSchema } from '../../shared/sandbox.ts';
import { editProfile } from '../profiles/parts/use-profile-form.ts';
import { Field } from '../ui/form.tsx';
import { FormDialog } from '../ui/form-dialog.tsx';
import { TextArea } from '../ui/text-area.tsx';
import { mistakeIn, typedLines } from '../ui/typed-text.ts';
import { useTexts } from '../ui/use-texts.ts';

const LISTS = [
  {
    name: 'hosts',
    label: 'Allowed hosts',
    example: 'packages.example.com\n*.github.com',
    help: 'One on each line. With none, commands have no network. A command can send what it reads to any of them.',
  },
  { name: 'write', label: 'Other writable folders', example: '~/.npm', help: 'Such as a package manager’s cache.' },
  {
    name: 'hide',
    label: 'Other hidden files and folders',
    example: '~/Documents',
    help: 'All that is not hidden can be read.',
  },
] as const;

type Texts = Record<keyof Sandbox, string>;

function sandboxOf(texts: Texts): Sandbox {
  const lists = LISTS.flatMap(({ name }) => {
    const lines = typedLines(texts[name]);
    const [issue] = sandboxSchema.shape[name].safeParse(lines).error?.issues ?? [];
    if (!issue) return lines.length > 0 ? [[name, lines]] : [];
    throw mistakeIn(name, `“${lines[Number(issue.path[0])]}” ${issue.message}.`);
  });
  return Object.fromEntries(lists);
}

interface Props {
  profile: string;
  stored: Sandbox;
  onClose(): void;
}

export function SandboxDialog({ profile, stored, onClose }: Props): ReactNode {
  const [texts, bind] = useTexts(
    Object.fromEntries(LISTS.map(({ name }) => [name, stored[name]?.join('\n') ?? ''])) as Texts,
  );
  const save = async (): Promise<void> => {
    await editProfile(profile, { sandbox: sandboxOf(texts) });
    onClose();
  };
  return (
    <FormDialog
      title={`Sandbox of ${profile}`}
      onClose={onClose}
      fields={LISTS.map(({ name }) => name)}
      submitLabel="Save"
      onSubmit={save}
    >
      {LISTS.map(({ name, label, example, help }) => (
        <Field key={name} name={name} label={label} help={help}>
          {(control) => <TextArea {...control} {...bind(name)} isCode placeholder={example} />}
        </Field>
      ))}
    </FormDialog>
  );
}
