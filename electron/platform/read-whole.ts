type Stream = AsyncIterable<Uint8Array>;

/** A stream as far as the limit. The rest is left unread, and a pipe is closed, which ends its writer. */
export async function readUpTo(
  stream: Stream,
  maxBytes: number,
): Promise<{ bytes: Buffer<ArrayBuffer>; isCut: boolean }> {
  const chunks: Uint8Array[] = [];
  let length = 0;
  for await (const chunk of stream) {
    chunks.push(chunk);
    length += chunk.length;
    if (length > maxBytes) break;
  }
  return { bytes: Buffer.concat(chunks, Math.min(length, maxBytes)), isCut: length > maxBytes };
}

/** All of a stream, or nothing if it is longer than the limit. */
export async function readWhole(stream: Stream, maxBytes: number): Promise<Buffer<ArrayBuffer> | undefined> {
  const { bytes, isCut } = await readUpTo(stream, maxBytes);
  return isCut ? undefined : bytes;
}
