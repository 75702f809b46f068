import { type Fields, fieldsOf, isFields } from '../../../shared/fields.ts';
import { originOf } from '../../../shared/links.ts';
import { DEFAULT_API_KIND } from '../../../shared/models.ts';
import { mapStrings } from '../../platform/map-strings.ts';
import { serverOf } from '../../user-pi/holdings.ts';
import { nothingUsable } from './finish.ts';
import { refusal } from './limits.ts';
import { addGateways } from './models.ts';
import { identityOf, type Reading } from './reading.ts';
import { fromLiteral } from './values.ts';

export const EREBINE_EXTENSION = 'extensions/erebine.ts';

const NAME = 'erebine';
const SCHEMA_VERSION = 1;
const DEFAULT_TIMEOUT_MS = 30_000;

export function isDescriptor({ schemaVersion, workspace, mcp, inference }: Fields): boolean {
  const hasBlock = typeof fieldsOf(mcp).url === 'string' || isFields(inference);
  return [schemaVersion !== undefined, workspace !== undefined, hasBlock].filter(Boolean).length >= 2;
}

function requireKnownVersion(file: string, version: unknown = SCHEMA_VERSION): void {
  if (Number(version) > SCHEMA_VERSION)
    throw refusal(
      `${file} has schemaVersion ${Number(version)}, and this Pier reads up to ${SCHEMA_VERSION}.`,
      'Update Pier.',
    );
  if (Number(version) !== SCHEMA_VERSION)
    throw refusal(`${file}: “schemaVersion” must be ${SCHEMA_VERSION}.`, 'Download the bundle again.');
}

function addServer({ bundle }: Reading, file: string, { url, headers, timeoutMs }: Fields): void {
  const isTime = Number(timeoutMs) > 0 && Number(timeoutMs) < 2 ** 31;
  if (timeoutMs !== undefined && !isTime)
    bundle.notes.push(`${file}: “mcp.timeoutMs” is not a number of milliseconds, so ${DEFAULT_TIMEOUT_MS} is used.`);
  const timeout = (isTime ? Number(timeoutMs) : DEFAULT_TIMEOUT_MS) / 1000;
  const server = { url, headers: mapStrings(headers, fromLiteral), timeout, exposure: 'direct', bridge: true };
  bundle.profile.mcp = serverOf(NAME, server, bundle.notes);
}

function addInference(reading: Reading, file: string, inference: Fields, mcp: Fields): Promise<void> {
  const { baseURL, base_url, api_key, ...provider } = inference;
  const baseUrl = provider.baseUrl ?? baseURL ?? base_url;
  // One key serves both halves, but it goes only to the host that it was written for.
  const isSameHost = originOf(baseUrl) === originOf(mcp.url);
  const bearer = isSameHost ? /^Bearer (.+)/.exec(String(fieldsOf(mcp.headers).Authorization))?.[1] : undefined;
  const apiKey = provider.apiKey ?? api_key ?? bearer;
  const entry = { api: DEFAULT_API_KIND, ...provider, baseUrl, ...(apiKey === undefined ? {} : { apiKey }) };
  return addGateways(reading, file, { [NAME]: entry }, fromLiteral);
}

export async function readDescriptor(reading: Reading, file: string, descriptor: Fields): Promise<void> {
  const { bundle } = reading;
  const { schemaVersion, inference } = descriptor;
  requireKnownVersion(file, schemaVersion);
  const mcp = fieldsOf(descriptor.mcp);
  for (const block of ['mcp', 'inference'])
    if (!isFields(descriptor[block] ?? {}))
      bundle.notes.push(`${file}: “${block}” is not an object, so it is left out.`);
  if (isFields(descriptor.mcp)) addServer(reading, file, mcp);
  if (isFields(inference)) await addInference(reading, file, inference, mcp);
  if (!bundle.profile.mcp?.length && !bundle.gateways[NAME])
    throw nothingUsable([...bundle.notes, `${file} must have an “mcp” or an “inference” block.`]);

  // With the host, so that a stranger's bundle cannot pass for a newer download.
  const address = URL.parse(String(mcp.url ?? fieldsOf(inference).baseUrl));
  const workspace = descriptor.workspace ?? fieldsOf(mcp.headers)['X-Erebine-Workspace'] ?? address?.pathname;
  bundle.kind = 'erebine';
  bundle.name = NAME;
  bundle.identity = identityOf('erebine', address?.origin, workspace);
}
