import type { ReactNode } from 'react';
import type { Inspection } from '../../../shared/launch.ts';
import { ContractPanel } from '../../guard/contract-panel.tsx';
import { Busy } from '../../ui/busy.tsx';
import { BOX, Group } from '../../ui/choices.tsx';
import { CopyButton } from '../../ui/copy-button.tsx';
import { FoldedText } from '../../ui/folded-text.tsx';
import type { PartProps } from './use-profile-form.ts';

function Launch({ inspection }: { inspection: Inspection | undefined }): ReactNode {
  if (!inspection) return <Busy>Working it out…</Busy>;
  if (!inspection.preview) return <p className="text-muted">Nothing will run until the above is settled.</p>;
  const { command, cwd, variables, agentDir, files, links } = inspection.preview;
  return (
    <>
      <Group label="Command" help={`In ${cwd}`}>
        <pre className={`${BOX} divide-y-0! px-3 py-2 text-xs leading-5 wrap-anywhere whitespace-pre-wrap`}>
          {command.map((line, index) => (
            <span key={index} className="block pl-6 -indent-4 first:-indent-6">
              {index < command.length - 1 ? `${line} \\` : line}
            </span>
          ))}
        </pre>
        <div className="float-right -mt-0.5 ml-2">
          <CopyButton label="Copy" text={command.join(' \\\n  ')} />
        </div>
      </Group>
      <Group label="Environment">
        <div className={BOX}>
          <FoldedText isHeading name="Variables" mark={variables.length}>
            {variables.map(({ name, value }) => (
              <span key={name} className="block">
                <span className="font-semibold">{name}</span>=
                {value ?? <span className="text-warn">(a secret, which the agent can read)</span>}
              </span>
            ))}
          </FoldedText>
        </div>
      </Group>
      <Group label="Generated files" help={`In ${agentDir}`}>
        <div className={BOX}>
          {files.map(({ name, text }) => (
            <FoldedText key={name} name={name}>
              {text}
            </FoldedText>
          ))}
          {links.map(({ name, target }) => (
            <FoldedText key={name} name={name} mark="link">
              {target}
            </FoldedText>
          ))}
        </div>
      </Group>
    </>
  );
}

interface Props extends PartProps {
  inspection: Inspection | undefined;
  onLaunchChanged(): void;
}

export function PreviewPart({ profile, inspection, onLaunchChanged }: Props): ReactNode {
  return (
    <>
      {profile.guard && <ContractPanel profile={profile} onChanged={onLaunchChanged} />}
      <Launch inspection={inspection} />
    </>
  );
}
