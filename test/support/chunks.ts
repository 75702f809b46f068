import * as fc from 'fast-check';

export const cutPoints = fc.array(fc.nat());

/** The text's bytes, cut anywhere, even within a character. */
export function chunksOf(text: string, cuts: number[]) {
  const bytes = Buffer.from(text);
  const edges = [0, ...cuts.map((cut) => cut % (bytes.length + 1)).sort((a, b) => a - b), bytes.length];
  return edges.slice(1).map((end, index) => bytes.subarray(edges[index], end));
}
