import { type ReactNode, useState } from 'react';
import { DEFAULT_REQUEST_SECONDS, HTTP_METHODS } from '../../shared/http-tools.ts';
import { parametersFault } from '../../shared/json-schema.ts';
import { type HttpToolDraft, httpToolDraftSchema } from '../../shared/profile.ts';
import { isProposalTool } from '../../shared/receipts.ts';
import { HeadersGroup } from '../profiles/entry-groups.tsx';
import { filledRows } from '../ui/entry-rows.tsx';
import { Field } from '../ui/form.tsx';
import { FormDialog } from '../ui/form-dialog.tsx';
import { TextArea } from '../ui/text-area.tsx';
import { mistakeIn } from '../ui/typed-text.ts';
import { useTexts } from '../ui/use-texts.ts';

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
  throw mistakeIn(field, `“${field}” ${fault}.`, '');
}

function textsOf(tool: Partial<HttpToolDraft>): Record<(typeof FIELDS)[number] | 'method', string> {
  const entries = [...FIELDS, 'method' as const].map((field) => [field, String(tool[field] ?? '')]);
  return Object.fromEntries(entries);
}

export function ToolDialog({ stored, taken, onSave, onClose }: Props): ReactNode {
  const [texts, bind] = useTexts(textsOf(stored ?? { method: 'POST', parameters: EXAMPLE }));
  const [headers, setHeaders] = useState(stored?.headers ?? []);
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
    <FormDialog
      isWide
      title={stored ? `Edit ${stored.name}` : 'New HTTP tool'}
      onClose={onClose}
      fields={[...FIELDS]}
      submitLabel={stored ? 'Save' : 'Add tool'}
      onSubmit={save}
    >
      {!stored && (
        <Field name="name" label="Name" help="Start it with `propose_` for a change that you apply yourself.">
          {(control) => <input {...control} placeholder="find_book" {...bind('name')} />}
        </Field>
      )}
      <div className="grid gap-3 grid-cols-2 narrow:grid-cols-1">
        <Field name="description" label="Description" help="Tells the model what it does, and when to use it.">
          {(control) => <TextArea {...control} {...bind('description')} />}
        </Field>
        <Field name="snippet" label="Line in the prompt" help="If empty, the description’s first line.">
          {(control) => <TextArea {...control} {...bind('snippet')} />}
        </Field>
      </div>
      <div className="grid gap-3 grid-cols-[6rem_1fr_8rem] narrow:grid-cols-1">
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
        <Field name="timeout" label="Seconds to wait">
          {(control) => (
            <input {...control} inputMode="decimal" placeholder={`${DEFAULT_REQUEST_SECONDS}`} {...bind('timeout')} />
          )}
        </Field>
      </div>
      {proposes && (
        <Field name="apply_url" label="Apply URL" help="Pier calls it once, when you apply a proposal.">
          {(control) => <input {...control} placeholder="https://example.com/books/apply" {...bind('apply_url')} />}
        </Field>
      )}
      <HeadersGroup headers={headers} onChange={setHeaders} />
      <Field
        name="parameters"
        label="Parameters"
        help={schemaFault ? `This ${schemaFault}.` : 'A JSON Schema of what the model passes.'}
      >
        {(control) => (
          <TextArea
            isCode
            rows={4}
            {...control}
            aria-invalid={Boolean(schemaFault)}
            className={`${control.className} aria-invalid:[&+p]:text-bad`}
            {...bind('parameters')}
          />
        )}
      </Field>
    </FormDialog>
  );
}
