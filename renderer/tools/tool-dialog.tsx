import { type ReactNode, useState } from 'react';
import { DEFAULT_TIMEOUT_SECONDS, HTTP_METHODS } from '../../shared/http-tools.ts';
import { parametersFault } from '../../shared/json-schema.ts';
import { PierError } from '../../shared/problem.ts';
import { type HttpToolDraft, httpToolDraftSchema } from '../../shared/profile.ts';
import { isProposalTool } from '../../shared/receipts.ts';
import { Group } from '../ui/choices.tsx';
import { Dialog, DialogBody } from '../ui/dialog.tsx';
import { EntryRows, filledRows } from '../ui/entry-rows.tsx';
import { Field, Form } from '../ui/form.tsx';

const FIELDS = ['name', 'description', 'snippet', 'url', 'apply_url', 'timeout', 'parameters'] as const;

const EXAMPLE = `{
  "type": "object",
  "properties": {
    "query": { "type": "string", "description": "What to look for" }
  },
  "required": ["query"]
}`;

interface Props {
  stored?: HttpToolDraft;
  /** The names of the profile's other tools. */
  taken: string[];
  onSave(tool: HttpToolDraft): Promise<unknown>;
  onClose(): void;
}

function refuse(field: string, fault: string): never {
  throw new PierError({ code: 'invalid', message: `“${field}” ${fault}.`, hint: '', field });
}

export function ToolDialog({ stored, taken, onSave, onClose }: Props): ReactNode {
  const [texts, setTexts] = useState(() => {
    const values: Partial<HttpToolDraft> = stored ?? { method: 'POST', parameters: EXAMPLE };
    const fields = [...FIELDS, 'method' as const];
    const entries = fields.map((field) => [field, String(values[field] ?? '')]);
    return Object.fromEntries(entries) as Record<(typeof fields)[number], string>;
  });
  const [headers, setHeaders] = useState(stored?.headers ?? []);
  const bind = (
    field: keyof typeof texts,
  ): { value: string; onChange(event: { target: { value: string } }): void } => ({
    value: texts[field],
    onChange: ({ target }) => setTexts({ ...texts, [field]: target.value }),
  });
  const proposes = isProposalTool(texts.name.trim());
  const schemaFault = parametersFault(texts.parameters);

  // Checked here as well, so that a mistake shows at its own field.
  const save = async (): Promise<void> => {
    const { data, error } = httpToolDraftSchema.safeParse({
      ...texts,
      url: texts.url.trim(),
      apply_url: (proposes && texts.apply_url.trim()) || undefined,
      timeout: texts.timeout.trim() ? Number(texts.timeout) : undefined,
      headers: filledRows(headers),
    });
    if (!data) refuse(String(error.issues[0]?.path[0]), String(error.issues[0]?.message));
    if (taken.includes(data.name)) refuse('name', 'is taken by another of this profile’s tools');
    await onSave(data);
    onClose();
  };

  return (
    <Dialog isWide title={stored ? `HTTP tool ${stored.name}` : 'New HTTP tool'} onClose={onClose}>
      <DialogBody>
        <Form fields={[...FIELDS]} submitLabel={stored ? 'Save' : 'Add tool'} onSubmit={save}>
          {!stored && (
            <Field name="name" label="Name" help="Start it with `propose_` for a change that you apply yourself.">
              {(control) => <input {...control} placeholder="find_book" {...bind('name')} />}
            </Field>
          )}
          <div className="grid grid-cols-2 gap-3">
            <Field name="description" label="Description" help="Tells the model what it does, and when to use it.">
              {(control) => <textarea {...control} rows={2} {...bind('description')} />}
            </Field>
            <Field name="snippet" label="Line in the prompt" help="If empty, the description’s first line.">
              {(control) => <textarea {...control} rows={2} {...bind('snippet')} />}
            </Field>
          </div>
          <div className="grid grid-cols-[6rem_1fr_8rem] gap-3">
            <Field name="method" label="Method">
              {(control) => (
                <select {...control} {...bind('method')}>
                  {HTTP_METHODS.map((method) => (
                    <option key={method}>{method}</option>
                  ))}
                </select>
              )}
            </Field>
            <Field name="url" label="URL" help={proposes ? 'Resolves the target, and must change nothing.' : undefined}>
              {(control) => <input {...control} placeholder="https://example.com/books/find" {...bind('url')} />}
            </Field>
            <Field name="timeout" label="Time limit (s)">
              {(control) => (
                <input
                  {...control}
                  inputMode="decimal"
                  placeholder={`${DEFAULT_TIMEOUT_SECONDS}`}
                  {...bind('timeout')}
                />
              )}
            </Field>
          </div>
          {proposes && (
            <Field name="apply_url" label="Apply URL" help="Pier calls it once, when you apply a proposal.">
              {(control) => <input {...control} placeholder="https://example.com/books/apply" {...bind('apply_url')} />}
            </Field>
          )}
          <Group label="Headers" help="A secret one is kept in the keychain, and pi never sees it.">
            <EntryRows takesReferences kind="header" entries={headers} onChange={setHeaders} />
          </Group>
          <Field
            name="parameters"
            label="Parameters"
            help={schemaFault ? `This ${schemaFault}.` : 'A JSON Schema of what the model passes.'}
          >
            {(control) => (
              <textarea
                {...control}
                aria-invalid={Boolean(schemaFault)}
                className={`${control.className} field-sizing-content max-h-72 min-h-24 font-mono text-xs aria-invalid:[&+p]:text-bad`}
                spellCheck={false}
                {...bind('parameters')}
              />
            )}
          </Field>
        </Form>
      </DialogBody>
    </Dialog>
  );
}
