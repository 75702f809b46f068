import { z } from 'zod';

const LABEL = '[a-z0-9_]([a-z0-9_-]*[a-z0-9])?';
/** A wildcard needs two labels after it, since `*.com` would be no limit. */
const HOST = new RegExp(`^((\\*\\.${LABEL}\\.)?${LABEL}(\\.${LABEL})*|\\[[0-9a-f:]+\\])(:(?<port>\\d{1,5}))?$`, 'i');

function isHost(text: string): boolean {
  const match = HOST.exec(text);
  const port = Number(match?.groups?.port ?? 1);
  return match !== null && port >= 1 && port <= 65_535;
}

const hostSchema = z
  .string()
  .trim()
  .refine(isHost, 'must be a host such as github.com, *.npmjs.org or localhost:8080, with no https:// and no path');

const pathSchema = z
  .string()
  .trim()
  .regex(/^[^\0*]+$/, 'must be the path of a file or folder, with no *');

/** A field with a slip in its name would be a limit that silently does not hold, so none is let through. */
export const sandboxSchema = z.strictObject(
  {
    hosts: z.array(hostSchema).optional(),
    /** Folders that may be written to besides the working folder. */
    write: z.array(pathSchema).optional(),
    hide: z.array(pathSchema).optional(),
  },
  { error: ({ code }) => (code === 'unrecognized_keys' ? 'may hold only hosts, write and hide' : undefined) },
);

export type Sandbox = z.output<typeof sandboxSchema>;
