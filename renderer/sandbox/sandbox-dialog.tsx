import { type ReactNode, useState } from 'react';
import { PierError } from '../../shared/problem.ts';
import { type Sandbox, sandboxSchema } from '../../shared/sandbox.ts';
import { editProfile } from '../profiles/tabs/use-profile-form.ts';
import { Dialog, DialogBody } from '../ui/dialog.tsx';
import { Field, Form } from '../ui/form.tsx';

const LISTS = [
  {
    name: 'hosts',
    label: 'Allowed hosts',
    example: 'registry.npmjs.org\n*.github.com',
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
    const lines = texts[name].split('\n').flatMap((line) => line.trim() || []);
    const [issue] = sandboxSchema.shape[name].safeParse(lines).error?.issues ?? [];
    if (!issue) return lines.length > 0 ? [[name, lines]] : [];
    const message = `“${lines[Number(issue.path[0])]}” ${issue.message}.`;
    throw new PierError({ code: 'invalid', message, hint: 'Correct that line.', field: name });
  });
  return Object.fromEntries(lists);
}

interface Props {
  profile: string;
  stored: Sandbox;
  onClose(): void;
}

export function SandboxDialog({ profile, stored, onClose }: Props): ReactNode {
  const [texts, setTexts] = useState(
    Object.fromEntries(LISTS.map(({ name }) => [name, stored[name]?.join('\n') ?? ''])) as Texts,
  );
  const save = async (): Promise<void> => {
    await editProfile(profile, { sandbox: sandboxOf(texts) });
    onClose();
  };
  return (
    <Dialog title={`Sandbox of ${profile}`} onClose={onClose}>
      <DialogBody>
        <Form fields={LISTS.map(({ name }) => name)} submitLabel="Save" onSubmit={save}>
          {LISTS.map(({ name, label, example, help }) => (
            <Field key={name} name={name} label={label} help={help}>
              {(control) => (
                <textarea
                  {...control}
                  className={`${control.className} block resize-none font-mono text-xs`}
                  rows={3}
                  placeholder={example}
                  value={texts[name]}
                  onChange={({ target }) => setTexts({ ...texts, [name]: target.value })}
                />
              )}
            </Field>
          ))}
        </Form>
      </DialogBody>
    </Dialog>
  );
}
