/** In characters. A piece takes about a millisecond to make and to write. */
const PIECE_LENGTH = 512 * 1024;

function* tokensOf(value: unknown): Generator<string> {
  if (typeof value === 'string' && value.length > PIECE_LENGTH) {
    yield '"';
    // A surrogate pair that is cut in two becomes two escapes, which a parser joins again.
    for (let at = 0; at < value.length; at += PIECE_LENGTH)
      yield JSON.stringify(value.slice(at, at + PIECE_LENGTH)).slice(1, -1);
    yield '"';
  } else if (typeof value === 'object' && value !== null && !('toJSON' in value)) {
    const isList = Array.isArray(value);
    const entries = Object.entries(value).filter(([, each]) => isList || each !== undefined);
    yield isList ? '[' : '{';
    for (const [index, [key, each]] of entries.entries()) {
      yield `${index > 0 ? ',' : ''}${isList ? '' : `${JSON.stringify(key)}:`}`;
      yield* tokensOf(each);
    }
    yield isList ? ']' : '}';
  } else yield JSON.stringify(value) ?? 'null';
}

/** A line of JSON, a piece at a time. With images or a bundle's files in it, making it whole would hold the thread. */
export function* jsonPieces(value: object): Generator<string> {
  let piece = '';
  for (const token of tokensOf(value)) {
    piece += token;
    if (piece.length < PIECE_LENGTH) continue;
    yield piece;
    piece = '';
  }
  yield `${piece}\n`;
}
