import { join } from 'node:path';
import { z } from 'zod';
import { readText } from '../home/files.ts';
import { parseDocument } from '../home/jsonc.ts';
import type { Profile } from '../profiles/profile-file.ts';

const serversSchema = z.record(
  z.string(),
  z
    .object({ url: z.string(), args: z.array(z.string()), enabled: z.boolean(), disabled: z.boolean() })
    .partial()
    .catch({}),
);

type Servers = z.output<typeof serversSchema>;

/** A file that cannot be read configures nothing. */
function serversIn(path: string): Servers {
  try {
    return serversSchema.parse(parseDocument(path, readText(path) ?? '{}').mcpServers ?? {});
  } catch {
    return {};
  }
}

function addressOf(text = ''): string | undefined {
  const url = URL.parse(text);
  return url ? url.origin + url.pathname.replace(/\/+$/, '') + url.search : undefined;
}

export function projectServerFiles(folder: string): string[] {
  return [join(folder, '.pi', 'mcp.json'), join(folder, '.mcp.json')];
}

/** A sentence for each other place that has a bridged server's URL, be it as the argument of a proxy program. */
export function findDuplicates({ mcp }: Pick<Profile, 'mcp'>, server: string, files: string[]): string[] {
  const { [server]: own, ...others } = mcp;
  const address = addressOf(own?.url);
  const places: [string, Servers][] = [
    ['this profile', others],
    ...files.map((path): [string, Servers] => [path, serversIn(path)]),
  ];
  return places.flatMap(([place, servers]) =>
    Object.entries(servers)
      .filter(
        ([, { url, args = [], enabled = true, disabled }]) =>
          enabled && !disabled && [url, ...args].some((text) => address && addressOf(text) === address),
      )
      .map(
        ([name]) =>
          `The MCP server “${server}” is also configured as “${name}” in ${place}, so the model may get its tools twice.`,
      ),
  );
}
