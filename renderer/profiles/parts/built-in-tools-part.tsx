import type { ReactNode } from 'react';
import { TOOLS } from '../../../shared/profile.ts';
import { Group, Tick } from '../../ui/choices.tsx';
import { Form } from '../../ui/form.tsx';
import { toggled } from '../../ui/toggled.ts';
import { type PartProps, useProfileForm } from './use-profile-form.ts';

const PURPOSES: Record<(typeof TOOLS)[number], string> = {
  read: 'Reads a file',
  bash: 'Runs a shell command',
  edit: 'Changes part of a file',
  write: 'Creates or replaces a file',
  grep: 'Searches inside files',
  find: 'Finds files by name',
  ls: 'Lists a folder',
};

export function BuiltInToolsPart({ profile }: PartProps): ReactNode {
  const { values, set, save } = useProfileForm(profile, { tools: profile.tools }, (form) => form);
  const help =
    profile.guard && values.tools.includes('bash')
      ? 'A shell can read outside the guard’s roots.'
      : 'Permissions, under General, say which of these ask you first.';
  return (
    <Form fields={[]} submitLabel="Save" onSubmit={save}>
      <Group label="The model may use" help={help}>
        {TOOLS.map((tool) => (
          <Tick
            key={tool}
            isOn={values.tools.includes(tool)}
            onChange={(isOn) => set('tools', toggled(TOOLS, values.tools, tool, isOn))}
          >
            <span className="w-10 font-mono text-xs">{tool}</span> <span className="text-muted">{PURPOSES[tool]}</span>
          </Tick>
        ))}
      </Group>
    </Form>
  );
}
