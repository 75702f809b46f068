import { z } from 'zod';
import { DEFAULT_GUARD } from './guard-defaults.ts';

const path = z
  .string()
  .trim()
  .min(1, 'must not be empty')
  .regex(/^[^\0]*$/, 'holds a NUL character');

/** Strict, because a misspelt limit would silently be no limit. */
export const guardSchema = z.strictObject({
  /** Where the file tools may reach, besides the profile's skills. A relative one starts at the working folder. */
  roots: z.array(path).default(DEFAULT_GUARD.roots),
  /** With none, any file within the roots. */
  endings: z
    .array(z.string().regex(/^(\.[\w+-]+)+$/, 'must be a file ending with its dot, such as .md'))
    .default(DEFAULT_GUARD.endings),
  /** Of its extensions and MCP servers. */
  extra_tools: z
    .array(z.string().regex(/^\w[\w.-]*$/, 'must be a tool’s exact name'))
    .default(DEFAULT_GUARD.extra_tools),
});
