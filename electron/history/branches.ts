import { appendFileSync } from 'node:fs';
import type { TreeRow } from '../../shared/history.ts';
import { asTyped, type Prompt } from '../../shared/prompt.ts';
import { headline } from '../../shared/text.ts';
import { leafAt, toLines } from './entries.ts';
import { activeBranch, cutAt, findMessage, readTree, sequelOf, speakerOf, type TreeNode } from './session-tree.ts';

interface Said {
  node: TreeNode;
  from: TreeRow['from'];
  next: Said[];
}

/** The tree of prompts and replies alone. Returns its roots. */
function whatWasSaid(nodes: TreeNode[]): Said[] {
  const roots: Said[] = [];
  const followers = new Map<TreeNode | undefined, Said[]>();
  for (const node of nodes) {
    const siblings = followers.get(node.parent) ?? roots;
    const from = speakerOf(node);
    const said = from && { node, from, next: [] };
    if (said) siblings.push(said);
    followers.set(node, said?.next ?? siblings);
  }
  return roots;
}

function labelOf({ message }: TreeNode): string {
  const tools = message?.calls.map(({ tool }) => tool).join(', ');
  return (
    headline(asTyped(message?.text ?? '').text, 160) ||
    (tools && `Used ${tools}`) ||
    (message?.failed ? 'Failed' : 'No text')
  );
}

/** Each branch in turn, oldest first. It keeps its own stack, since a long conversation is a deep tree. */
export function describeTree(path: string): TreeRow[] {
  const tree = readTree(path);
  const active = new Set(activeBranch(tree));
  const rows: TreeRow[] = [];
  const stack: (Said & Pick<TreeRow, 'depth' | 'startsBranch'>)[] = [];
  const visit = (all: Said[], depth: number, startsBranch = false): void => {
    const place = all.length > 1 ? { depth: depth + 1, startsBranch: true } : { depth, startsBranch };
    for (const said of all.toReversed()) stack.push({ ...said, ...place });
  };
  visit(whatWasSaid(tree.nodes), 0);
  for (let said = stack.pop(); said; said = stack.pop()) {
    const { node, from, next, depth, startsBranch } = said;
    const [only] = next.length === 1 ? next : [];
    const isMidTurn = from === 'assistant' && only?.from === from && active.has(only.node) === active.has(node);
    if (!isMidTurn)
      rows.push({ entry: node.entry.id, from, text: labelOf(node), depth, startsBranch, isActive: active.has(node) });
    visit(next, depth, isMidTurn && startsBranch);
  }
  return rows;
}

/** Only appends, so that every branch stays. No pi may have the file. Returns the prompt that it stops short of. */
export function moveLeaf(path: string, entry: string): Prompt | undefined {
  const { last, additions, draft } = cutAt(findMessage(readTree(path), { entry }));
  let end = last;
  // A summary or a `!` command after the reply belongs to its branch too.
  if (draft === undefined) for (let next = last; next; next = sequelOf(next)) end = next;
  appendFileSync(path, toLines([...additions, leafAt((additions.at(-1) ?? end?.entry)?.id ?? null)]));
  return draft;
}
