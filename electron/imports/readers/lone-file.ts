import { type Fields, fieldsOf, isFields } from '../../../shared/fields.ts';
import { DESCRIPTOR } from '../bundle.ts';
import { isCcSwitchLink, readCcSwitch } from './cc-switch.ts';
import { decodeText, parseJson } from './documents.ts';
import { isDescriptor, readDescriptor } from './erebine.ts';
import { refusal, unknownKind } from './limits.ts';
import { addServers, bareServers, wrappedServers } from './mcp.ts';
import { addGateways, hasProviders, providersIn } from './models.ts';
import { isPaperclipAgent, PROVIDERS_VARIABLE, readPaperclip } from './paperclip.ts';
import type { Reading } from './reading.ts';
import { readResources } from './resources.ts';
import { isSettings, readSettings } from './settings.ts';

export interface LoneFile {
  name: string;
  bytes: Buffer;
  /** Where it lies, if on this machine. */
  folder?: string;
}

/** As it is copied from a shell or a `.env` file. */
const ASSIGNMENT = new RegExp(`^(?:export +)?${PROVIDERS_VARIABLE}=('?)(?<text>.*)\\1$`, 's');
/** As it is copied from a README or a chat. */
const FENCED = /^```\w*(?<text>\n.*)```$/s;

function refuseOtherText(name: string, text: string): void {
  if (text === '') throw refusal(`${name} is empty.`, 'Download or copy it again.');
  if (text.startsWith('<'))
    throw refusal(
      `${name} is a web page and not a bundle, most likely a sign-in page.`,
      'Download the bundle in your browser, and import that file.',
    );
  if (!/^[{/]/.test(text))
    throw refusal(
      `${name} is not a zip archive, a JSON object or a cc-switch link.`,
      'If it is another kind of archive, unpack it and import the folder.',
    );
}

function refuseOtherDocument(name: string, document: Fields): void {
  if (Object.values(document).some((entry) => ['api_key', 'oauth'].includes(String(fieldsOf(entry).type))))
    throw refusal(`${name} is pi’s auth.json, which is never imported.`, 'Add its keys and sign-ins under Gateways.');
  if (Object.keys(document).join() === 'format,name')
    throw refusal(`${name} is only one file of an export.`, 'Import the whole archive or folder.');
}

/** A document with a telling key is judged by that, and only then one that is a bare map. */
async function readDocument(reading: Reading, name: string, document: Fields): Promise<void> {
  const { bundle } = reading;
  const { providers: _providers, mcpServers: _servers, ...rest } = document;
  const wrapped = wrappedServers(document);
  const settings = isSettings(rest) ? rest : undefined;
  const isBare = !wrapped && !settings;
  if (isBare) refuseOtherDocument(name, document);
  const providers =
    (isBare ? hasProviders(document) : isFields(document.providers)) && providersIn(bundle, name, document);
  const servers = wrapped ?? (isBare && !providers ? bareServers(document) : undefined);
  if (!providers && !servers && !settings) throw unknownKind();

  bundle.kind = providers ? 'models' : servers ? 'mcp' : 'pi-folder';
  if (providers) await addGateways(reading, name, providers);
  if (servers) addServers(bundle, name, servers, 'direct');
  // An editor's settings hold servers beside much that has nothing to do with pi.
  const own = servers && !document.mcpServers ? {} : (settings ?? {});
  readSettings(reading, name, own);
  await readResources(bundle, undefined, name, own);
}

export async function readLoneFile(reading: Reading, { name, bytes, folder }: LoneFile): Promise<void> {
  // A web page indents with no-break spaces.
  const whole = decodeText(name, bytes).replaceAll('\u00a0', ' ');
  const text = (FENCED.exec(whole.trim()) ?? ASSIGNMENT.exec(whole.trim()))?.groups?.text ?? whole;
  if (isCcSwitchLink(text.trim())) return readCcSwitch(reading, text.trim());
  refuseOtherText(name, text.trim());
  const document = parseJson(name, text);
  if (isPaperclipAgent(document)) return readPaperclip(reading, name, document, folder);
  if (!isDescriptor(document)) return readDocument(reading, name, document);
  await readDescriptor(reading, name, document);
  readSettings(reading, name, {});
  reading.bundle.original.push({ path: DESCRIPTOR, bytes });
}
