import { z } from 'zod';
import { parametersFault } from './json-schema.ts';
import { isProtectedUrl } from './links.ts';
import { isProposalTool, PROPOSAL_PREFIX } from './receipts.ts';

/** pi's own tools, with those of its MCP client and the prefix that it gives a server's. */
const PI_TOOL = /^(read|bash|powershell|edit|write|grep|find|ls|codemode|tool_search|mcp|mcp__.*)$/i;

export const NO_PARAMETERS = '{ "type": "object", "properties": {} }';
export const HTTP_METHODS = ['POST', 'GET'] as const;
export const DEFAULT_REQUEST_SECONDS = 30;

/** What every provider accepts. */
const httpToolNameSchema = z
  .string()
  .trim()
  .regex(/^[A-Za-z][\w-]{0,63}$/, 'must be up to 64 letters, digits, underscores and dashes, and start with a letter')
  .refine((name) => !PI_TOOL.test(name), 'is taken by one of pi’s own tools');

const endpoint = z
  .url({ protocol: /^https?$/, abort: true, error: 'must be a web address that starts with https://' })
  .refine((url) => !new URL(url).username && !new URL(url).password, 'must not hold a password; use a secret header')
  .refine(isProtectedUrl, 'must start with https://, unless it is on this machine');

/** What a profile's file and a window's form have in common. */
export const httpToolFields = {
  name: httpToolNameSchema,
  description: z.string().trim().min(1, 'is required').max(10_000, 'is longer than 10,000 characters'),
  /** Its line in the prompt's list of tools. By default, the description's first. */
  snippet: z.string().trim().max(500, 'is longer than 500 characters').optional(),
  /** A JSON Schema, as JSON. */
  parameters: z
    .string()
    .check(({ value, issues }) => {
      const message = parametersFault(value);
      if (message) issues.push({ code: 'custom', message, input: value });
    })
    .default(NO_PARAMETERS),
  /** Of a proposal tool: where the target is resolved. */
  url: endpoint,
  /** Where a proposal is applied. */
  apply_url: endpoint.optional(),
  method: z.enum(HTTP_METHODS).default('POST'),
  /** Of one request, in seconds. */
  timeout: z.number('must be a number').positive('must be more than 0').max(3600, 'must be at most 3,600').optional(),
};

interface Endpoints {
  name: string;
  url: string;
  apply_url?: string;
}

function applyUrlFault({ name, url, apply_url }: Endpoints): string | undefined {
  if (!apply_url) return isProposalTool(name) ? `is required for a ${PROPOSAL_PREFIX} tool` : undefined;
  if (!isProposalTool(name)) return `is only for a tool whose name starts with ${PROPOSAL_PREFIX}`;
  const [resolve, apply] = [new URL(url), new URL(apply_url)];
  if (resolve.origin !== apply.origin) return `must be on ${resolve.origin}, to which the tool’s headers belong`;
  return resolve.href === apply.href ? 'must differ from the URL, which may change nothing' : undefined;
}

export function checkApplyUrl({ value, issues }: z.core.ParsePayload<Endpoints>): void {
  const message = issues.length === 0 && applyUrlFault(value);
  if (message) issues.push({ code: 'custom', path: ['apply_url'], message, input: value.apply_url });
}
