import type {
  Client,
  Prompt,
  RequestOptions,
  Resource,
  ResourceTemplateType,
  Tool,
} from '@modelcontextprotocol/client';

const METHOD_NOT_FOUND = -32601;

/** All that a server offers. */
export interface Catalogue {
  tools: Tool[];
  prompts: Prompt[];
  hasResources: boolean;
  resources: Resource[];
  templates: ResourceTemplateType[];
}

/** The client follows each list's pages. */
export async function readCatalogue(client: Client, limits: RequestOptions): Promise<Catalogue> {
  const offers = client.getServerCapabilities() ?? {};
  const options = { ...limits, cacheMode: 'bypass' } as const;
  // Many a server declares resources and has no method for templates.
  const ifKnown = <List>(list: Promise<List>): Promise<List | undefined> =>
    list.catch((error) => (error?.code === METHOD_NOT_FOUND ? undefined : Promise.reject(error)));
  const [tools, prompts, resources, templates] = await Promise.all([
    offers.tools && ifKnown(client.listTools(undefined, options)),
    offers.prompts && ifKnown(client.listPrompts(undefined, options)),
    offers.resources && ifKnown(client.listResources(undefined, options)),
    offers.resources && ifKnown(client.listResourceTemplates(undefined, options)),
  ]);
  return {
    tools: tools?.tools ?? [],
    prompts: prompts?.prompts ?? [],
    hasResources: Boolean(offers.resources),
    resources: resources?.resources ?? [],
    templates: templates?.resourceTemplates ?? [],
  };
}
