import { buffer } from 'node:stream/consumers';
import { FORMAT, readText } from '../home/files.ts';
import { parseDocument } from '../home/jsonc.ts';
import { type BundleFile, MANIFEST } from '../imports/bundle.ts';
import { breathe, loopTurn } from '../platform/breathe.ts';
import { patchToml } from '../profiles/toml.ts';
import { gatherResources } from './resources.ts';
import type { Scrubber } from './scrubber.ts';
import type { StoredProfile } from './stored-profile.ts';
import { asJson, textFile } from './text-files.ts';

async function zipOf(files: BundleFile[]): Promise<Buffer> {
  const { ZipFile } = await import('yazl');
  const zip = new ZipFile();
  const bytes = buffer(zip.outputStream);
  for (const file of files) {
    zip.addBuffer(file.bytes, file.path, { mode: file.isExecutable ? 0o100755 : 0o100644 });
    await loopTurn(); // Each starts a compressor.
  }
  zip.end();
  return bytes;
}

/** A profile and its gateways as Pier stores them, less their secrets. */
export async function renderBundle(stored: StoredProfile, scrubber: Scrubber): Promise<Buffer> {
  const { profile, text, prompts, gateways } = stored;
  const resources = await gatherResources(stored);
  for (const note of resources.notes) scrubber.note(note);

  const files = [textFile(MANIFEST, asJson({ format: FORMAT, name: profile.name }))];
  for (const { id, path, signIn } of gateways) {
    if (signIn) scrubber.note(`“${id}” is a sign-in, which stays here. Whoever imports this signs in again.`);
    files.push(
      textFile(`gateways/${id}.json`, asJson(scrubber.gateway(id, parseDocument(path, readText(path) ?? '')))),
    );
  }
  const toml = patchToml(text, scrubber.profile(resources.document));
  files.push(textFile('profile.toml', scrubber.text(toml, 'profile.toml')));

  for (const file of [...Object.entries(prompts).map(([name, words]) => textFile(name, words)), ...resources.files]) {
    const bytes = scrubber.file(file.bytes, file.path);
    if (bytes) files.push({ ...file, bytes });
    await breathe();
  }
  return zipOf(files);
}
