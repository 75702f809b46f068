import type { CodePiece } from '../../shared/bundle.ts';
import type { BundleFile } from './bundle.ts';
import { keyOf, setIn, textsIn, valueIn } from './document-paths.ts';
import type { Offer } from './offer.ts';
import { inertFiles, type Piece } from './pieces.ts';
import type { BundleRecord } from './records.ts';
import { byPath, type Documents, sitesIn } from './sites.ts';

export interface SettledCode {
  rows: CodePiece[];
  /** Those that were ticked just now. */
  ticked: Piece[];
  /** What is to be on disk, by path in the bundle. */
  files: Map<string, BundleFile>;
  /** Files of a piece that changed and was not ticked again, which stay as they are. */
  frozen: Set<string>;
  /** The keys of the values that were not ticked, which stay as they are in each profile. */
  untouched: Set<string>;
  agreed: BundleRecord['code'];
}

/** Takes out of `theirs` what is not ticked. What was agreed to before and has changed stays as it was. */
export function settleCode(
  theirs: Documents,
  offer: Offer,
  pieces: Piece[],
  record: BundleRecord | undefined,
  ticks: string[],
): SettledCode {
  const settled: SettledCode = {
    rows: [],
    ticked: [],
    files: new Map(),
    frozen: new Set(),
    untouched: new Set(),
    agreed: {},
  };
  const [offered, former] = [offer.documents, record?.base].map((side) => byPath(side ? sitesIn(side) : []));
  for (const file of inertFiles(offer, pieces)) settled.files.set(file.path, file);

  for (const piece of pieces) {
    const { digest, path, item, text, files, ...row } = piece;
    const before = record?.code[row.id];
    const state = before ? (before.digest === digest ? 'agreed' : 'changed') : 'new';
    settled.rows.push({ ...row, state });
    if (state === 'agreed' || ticks.includes(row.id)) {
      if (state !== 'agreed') settled.ticked.push(piece);
      settled.agreed[row.id] = { digest, text, files: files.map((file) => file.path) };
      for (const file of files) settled.files.set(file.path, file);
      continue;
    }
    if (before) settled.agreed[row.id] = before;
    for (const file of before?.files ?? []) settled.frozen.add(file);
    if (!path || (item && before)) continue;
    if (item) {
      const others = textsIn(theirs, ...path).filter((other) => other !== item);
      setIn(theirs, path, others.length > 0 ? others : undefined);
      continue;
    }
    // A command was agreed to for one origin.
    const hasMoved = offered?.get(keyOf(path))?.origin !== former?.get(keyOf(path))?.origin;
    setIn(theirs, path, before && !hasMoved ? structuredClone(valueIn(record?.base, path)) : undefined);
    if (row.kind === 'setting') settled.untouched.add(keyOf(path));
  }
  return settled;
}
