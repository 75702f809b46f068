import { isDeepStrictEqual } from 'node:util';
import { z } from 'zod';
import { checkApplyUrl, httpToolFields, NO_PARAMETERS } from '../../shared/http-tools.ts';
import type { HttpToolDraft } from '../../shared/profile.ts';
import { wordIssue } from '../platform/validate.ts';
import { type StoredEntries, storedHeadersSchema, storeEntries } from './entries.ts';
import type { TomlTable } from './toml.ts';

// A profile's [http_tools.<name>] tables, between its file and a window.

/** A schema may be written as a TOML table, or as JSON in a string. */
const asJson = (value: unknown): unknown => (typeof value === 'object' ? JSON.stringify(value, null, 2) : value);

const toolSchema = z
  .strictObject({
    ...httpToolFields,
    parameters: z.preprocess(asJson, httpToolFields.parameters),
    headers: storedHeadersSchema,
  })
  .check(checkApplyUrl);

export type HttpTool = z.output<typeof toolSchema>;

export interface ToolFault {
  tool: string;
  path: PropertyKey[];
  message: string;
}

/** One bad table spares the others. */
export function readHttpTools(tables: TomlTable): { tools: Record<string, HttpTool>; faults: ToolFault[] } {
  const tools: Record<string, HttpTool> = {};
  const faults: ToolFault[] = [];
  for (const [tool, table] of Object.entries(tables)) {
    const named = typeof table === 'object' ? { ...table, name: tool } : table;
    const { data, error } = toolSchema.safeParse(named, { error: wordIssue });
    const issue = error?.issues[0];
    if (data) tools[data.name] = data;
    else if (issue?.code === 'unrecognized_keys')
      faults.push({ tool, path: issue.keys.slice(0, 1), message: 'is not a field of an HTTP tool' });
    else if (issue) faults.push({ tool, path: issue.path, message: issue.message });
  }
  return { tools, faults };
}

function toolTable(draft: HttpToolDraft, stored: TomlTable, secrets: Map<string, string>): TomlTable {
  const { name: _name, parameters, method, headers, ...fields } = draft;
  const schema: unknown = JSON.parse(parameters);
  const isUntouched = parameters === asJson(stored.parameters);
  const to = { origin: new URL(draft.url).origin, field: 'http_tools', secrets };
  return {
    ...fields,
    snippet: fields.snippet || undefined,
    method: method === 'POST' && !('method' in stored) ? undefined : method,
    parameters: isUntouched
      ? stored.parameters
      : isDeepStrictEqual(schema, JSON.parse(NO_PARAMETERS))
        ? undefined
        : parameters,
    headers: storeEntries(headers, (stored.headers ?? {}) as StoredEntries, to),
  };
}

/** A table with a mistake was not in the window's list, so it stays, for its author to correct. */
export function writeHttpTools(
  drafts: HttpToolDraft[],
  stored: TomlTable,
  secrets: Map<string, string>,
): TomlTable | undefined {
  const faulty = readHttpTools(stored).faults.map(({ tool }) => [tool, stored[tool]]);
  const before = (name: string): TomlTable => (Object.hasOwn(stored, name) ? (stored[name] as TomlTable) : {});
  const tables = [...faulty, ...drafts.map((draft) => [draft.name, toolTable(draft, before(draft.name), secrets)])];
  return tables.length > 0 ? Object.fromEntries(tables) : undefined;
}
