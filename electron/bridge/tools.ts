import type { Client, RequestOptions, Tool } from '@modelcontextprotocol/client';
import type { ServedResult, ServedTool } from '../companion/protocol.ts';
import { type Catalogue, readCatalogue } from './catalogue.ts';
import { resourceBlock, resultOf } from './content.ts';
import { ToolNames } from './tool-names.ts';

/** A tool's description goes with every request, so the rest are left for it to list. */
const MAX_DESCRIBED_RESOURCES = 20;

export interface BridgedTool {
  server: string;
  definition: ServedTool;
  isReadOnly: boolean;
  run(client: Client, input: Record<string, unknown>, options: RequestOptions): Promise<ServedResult>;
}

function firstLine(text: string): string {
  return text.trim().split('\n', 1)[0]?.slice(0, 160) ?? '';
}

function ownTool(server: string, name: string, tool: Tool): BridgedTool {
  const label = tool.title ?? tool.annotations?.title ?? tool.name;
  const description = tool.description || label;
  return {
    server,
    definition: { name, label, description, promptSnippet: firstLine(description), parameters: tool.inputSchema },
    isReadOnly: tool.annotations?.readOnlyHint === true,
    // `callTool` would fail a call that has taken effect if its output strays from the declared schema.
    run: async (client, input, options) =>
      resultOf(await client.request({ method: 'tools/call', params: { name: tool.name, arguments: input } }, options)),
  };
}

function resourceLines({ resources, templates }: Catalogue): string[] {
  return [...templates.map((template) => ({ ...template, uri: template.uriTemplate })), ...resources].map(
    ({ uri, name, description }) => `- ${uri}: ${firstLine(description || name)}`,
  );
}

function resourceTool(server: string, name: string, catalogue: Catalogue): BridgedTool {
  const summary = `Read a resource of the MCP server ${server}`;
  const lines = resourceLines(catalogue);
  const more = lines.length - MAX_DESCRIBED_RESOURCES;
  const description = [
    `${summary} by its URI. Fill in the {parts} of a template. With no URI, lists all resources and templates.`,
    ...lines.slice(0, MAX_DESCRIBED_RESOURCES),
    ...(more > 0 ? [`and ${more} more`] : []),
  ].join('\n');
  const parameters = { type: 'object', properties: { uri: { type: 'string', description: 'Leave out to list' } } };
  return {
    server,
    definition: { name, label: `Read from ${server}`, description, promptSnippet: summary, parameters },
    isReadOnly: true,
    async run(client, { uri }, options): Promise<ServedResult> {
      if (uri) {
        const { contents } = await client.readResource({ uri: String(uri) }, { ...options, cacheMode: 'bypass' });
        return { content: contents.map(resourceBlock) };
      }
      const text = resourceLines(await readCatalogue(client, options)).join('\n') || 'It has no resources.';
      return { content: [{ type: 'text', text }] };
    },
  };
}

/** The tools of a profile's servers, by the names that the model sees. `taken` are those of pi's other tools. */
export function toolsOf(
  servers: string[],
  bridges: Map<string, { catalogue: Catalogue | undefined }>,
  taken: string[],
): Map<string, BridgedTool> {
  const names = new ToolNames(servers, taken);
  const tools = servers.flatMap((server) => {
    const catalogue = bridges.get(server)?.catalogue;
    if (!catalogue) return [];
    const reader = catalogue.hasResources
      ? [resourceTool(server, names.claim(server, `${server}_resource_read`), catalogue)]
      : [];
    // Such a tool can only be started as a task and polled, which the bridge does not do.
    const callable = catalogue.tools.filter(({ execution }) => execution?.taskSupport !== 'required');
    const claimed = names.claimAll(
      server,
      callable.map(({ name }) => name),
    );
    return [...callable.map((tool) => ownTool(server, claimed.get(tool.name) ?? tool.name, tool)), ...reader];
  });
  return new Map(tools.map((tool) => [tool.definition.name, tool]));
}
