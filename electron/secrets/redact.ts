import { tokenOf } from '../../shared/credentials.ts';

export const MASK = '[redacted]';

/** Shorter than this, a stand-in such as "x" would garble every message. */
const MIN_LENGTH = 4;

/** The ways in which a server may spell a secret that it echoes, longest first. */
function spellings(secrets: string[]): string[] {
  const tokens = secrets.flatMap((secret) => [secret, tokenOf(secret)]);
  const inJson = (text: string): string => JSON.stringify(text).slice(1, -1);
  const forms = tokens
    .filter((token) => token.length >= MIN_LENGTH)
    .flatMap((token) => [
      token,
      inJson(token),
      inJson(inJson(token)),
      inJson(token).replaceAll('/', '\\/'),
      inJson(token).replace(/[<>&]/g, (char) => `\\u00${char.charCodeAt(0).toString(16)}`),
      encodeURIComponent(token),
    ]);
  return [...new Set(forms)].sort((a, b) => b.length - a.length);
}

export function redact(text: string, secrets: string[], mask: string = MASK): string {
  return spellings(secrets).reduce((clean, form) => clean.replaceAll(form, mask), text);
}

/** Within a model's own text these quotes would be escaped. */
const ERROR_EVENT = /(?<!\\)"(error|response\.failed)"/;

/**
 * Redacts a body line by line, which delays no server-sent event. Of a successful stream only the error events are
 * touched: a model may rightly repeat a key that it read in the user's own files, and that must reach them intact.
 */
export async function* redactBody(
  body: AsyncIterable<Uint8Array>,
  secrets: string[],
  isErrorBody: boolean,
): AsyncGenerator<Buffer> {
  // Latin-1 maps bytes to characters one to one, so whatever is not redacted passes unchanged.
  const clean = (lines: string): Buffer =>
    Buffer.from(
      lines.replace(/^.+$/gm, (line) => (isErrorBody || ERROR_EVENT.test(line) ? redact(line, secrets) : line)),
      'latin1',
    );
  let partial = '';
  for await (const chunk of body) {
    const text = Buffer.from(chunk).toString('latin1');
    const end = Math.max(text.lastIndexOf('\n'), text.lastIndexOf('\r')) + 1;
    if (end > 0) {
      yield clean(partial + text.slice(0, end));
      partial = '';
    }
    partial += text.slice(end);
    if (partial.length > 64 * 1024 * 1024) throw new Error('The gateway sent a line of over 64 MB.');
  }
  if (partial) yield clean(partial);
}
