import { type ReactNode, useState } from 'react';
import { DetailBody, DetailHeader } from '../manager/panes.tsx';
import { goTo, pier } from '../pier.ts';
import { Button } from '../ui/button.tsx';
import { Field, Form } from '../ui/form.tsx';
import { PathInput } from '../ui/path-input.tsx';
import { ProblemCard } from '../ui/problem-card.tsx';
import { useAnswer } from '../ui/use-answer.ts';

function VersionForm({ held }: { held: string[] }): ReactNode {
  const { value: versions, problem, retry } = useAnswer((signal) => pier.call('installs.versions', {}, { signal }));
  const [chosen, setChosen] = useState<string>();
  const version = chosen ?? versions?.latest ?? 'latest';
  const labelOf = (name: string): string => {
    const notes = [name === versions?.latest && 'latest', held.includes(name) && 'installed'].filter(Boolean);
    return notes.length > 0 ? `${name} (${notes.join(', ')})` : name;
  };
  const start = async (): Promise<void> =>
    goTo({ section: 'installs', id: await pier.call('installs.start', { version }) });
  if (problem) return <ProblemCard problem={problem} here action={<Button onClick={retry}>Try again</Button>} />;
  return (
    <Form fields={['version']} submitLabel="Install" onSubmit={start}>
      <Field name="version" label="Version" help="From your npm registry, beside the others. It needs no npm or Node.">
        {(control) => (
          <select {...control} autoFocus value={version} onChange={({ target }) => setChosen(target.value)}>
            {versions ? (
              [...new Set([versions.latest, ...versions.all])].map((name) => (
                <option key={name} value={name}>
                  {labelOf(name)}
                </option>
              ))
            ) : (
              <option value="latest">Asking the registry…</option>
            )}
          </select>
        )}
      </Field>
    </Form>
  );
}

function PathForm(): ReactNode {
  const [path, setPath] = useState('');
  const add = async (): Promise<void> =>
    goTo({ section: 'installs', id: (await pier.call('installs.addPath', { path })).id });
  return (
    <Form fields={['path']} submitLabel="Add" onSubmit={add}>
      <Field
        name="path"
        label="Path"
        help="The `pi` command, its script or its package folder. Pier starts it to check."
      >
        {(control) => (
          <PathInput {...control} browses="File" value={path} placeholder="~/tools/pi" onChange={setPath} />
        )}
      </Field>
    </Form>
  );
}

/** `held` are the versions that Pier has of its own. */
export function NewInstall({ held }: { held: string[] }): ReactNode {
  return (
    <>
      <DetailHeader title="New install" />
      <DetailBody>
        <VersionForm held={held} />
        <h3 className="border-t border-line pt-5 font-semibold">Or add one that Pier did not find</h3>
        <PathForm />
      </DetailBody>
    </>
  );
}
