import { type ReactNode, useState } from 'react';
import { hasKeyInQuery } from '../../../shared/credentials.ts';
import { withScheme } from '../../../shared/gateway-url.ts';
import type { ServerDraft } from '../../../shared/profile.ts';
import { joinWords } from '../../../shared/shell-words.ts';
import { Group, Radios, Tick } from '../../ui/choices.tsx';
import { filledRows } from '../../ui/entry-rows.tsx';
import { Field } from '../../ui/form.tsx';
import { FormDialog } from '../../ui/form-dialog.tsx';
import { mistakeIn } from '../../ui/typed-text.ts';
import { splitWords } from '../command-words.ts';
import { HeadersGroup, VariablesGroup } from '../entry-groups.tsx';

const EXPOSURES = [
  { value: 'direct', label: 'Direct', summary: 'The model sees every tool' },
  { value: 'deferred', label: 'Search', summary: 'It searches for the tools that it needs' },
  { value: 'codemode', label: 'Scripts', summary: 'It calls them from scripts' },
] as const;

/** A host with a port, or a host's name before a path. */
const BARE_ADDRESS = /^(([\w.-]+|\[[\da-f:]+\]):\d+(\/|$)|(localhost|[\w-]+(\.[\w-]+)+)\/)/i;

const BLANK: ServerDraft = {
  name: '',
  args: [],
  headers: [],
  env: [],
  enabled: true,
  exposure: 'direct',
  bridge: false,
  allow_read_only: false,
};

export function targetOf({ url, command, args }: ServerDraft): string {
  return url ?? (command ? joinWords([command, ...args]) : '');
}

interface Props {
  stored?: ServerDraft;
  onSave(server: ServerDraft): Promise<unknown>;
  onClose(): void;
}

export function ServerDialog({ stored, onSave, onClose }: Props): ReactNode {
  const [server, setServer] = useState(stored ?? BLANK);
  const [target, setTarget] = useState(targetOf(server));
  const change = (fields: Partial<ServerDraft>): void => setServer({ ...server, ...fields });
  const isRemote = /^\s*https?:\/\//i.test(target);
  const showsRemote = isRemote || !target;
  const isBridged = server.bridge && showsRemote;

  const save = async (): Promise<void> => {
    const [command, ...args] = isRemote ? [] : splitWords(target, 'target');
    if (!isRemote && !command) throw mistakeIn('target', 'This is empty.', 'Enter a URL or a command.');
    if (command && BARE_ADDRESS.test(command)) {
      const hint = `Enter ${withScheme(command)}, or for a program start its path with ./`;
      throw mistakeIn('target', 'This looks like a web address, but has no http:// or https://.', hint);
    }
    const url = isRemote ? target.trim() : undefined;
    await onSave({
      ...server,
      url,
      command,
      args,
      bridge: isBridged,
      headers: filledRows(server.headers),
      env: filledRows(server.env),
    });
    onClose();
  };
  const help = hasKeyInQuery(target.trim())
    ? 'The agent can read this URL, and the key in it. Use a secret header if the server takes one.'
    : showsRemote
      ? 'Streamable HTTP, or a program that speaks over stdio.'
      : 'Saving allows this command to run as you.';

  return (
    <FormDialog
      title={stored ? `Edit ${stored.name}` : 'New MCP server'}
      onClose={onClose}
      fields={['target']}
      submitLabel={stored ? 'Save' : 'Add server'}
      onSubmit={save}
    >
      {!stored && (
        <Field name="name" label="Name">
          {(control) => (
            <input
              {...control}
              placeholder="docs"
              value={server.name}
              onChange={(event) => change({ name: event.target.value })}
            />
          )}
        </Field>
      )}
      <Field name="target" label="URL or command" help={help}>
        {(control) => (
          <input
            {...control}
            placeholder="https://example.com/mcp"
            value={target}
            onChange={(event) => setTarget(event.target.value)}
          />
        )}
      </Field>
      {showsRemote ? (
        <HeadersGroup headers={server.headers} onChange={(headers) => change({ headers })} />
      ) : (
        <VariablesGroup variables={server.env} onChange={(env) => change({ env })} />
      )}
      <Group label="Options">
        {showsRemote && (
          <Tick isOn={server.bridge} onChange={(bridge) => change({ bridge })}>
            <span>
              Connect through Pier <span className="ml-1 text-muted">Adds its prompts as commands, on any pi</span>
            </span>
          </Tick>
        )}
        <Tick isOn={server.allow_read_only} onChange={(allow_read_only) => change({ allow_read_only })}>
          <span>
            Run read-only tools unasked <span className="ml-1 text-muted">The server says which they are</span>
          </span>
        </Tick>
      </Group>
      {!isBridged && (
        <Radios
          label="Its tools"
          options={[...EXPOSURES]}
          value={server.exposure}
          onChange={(exposure) => change({ exposure })}
        />
      )}
    </FormDialog>
  );
}
