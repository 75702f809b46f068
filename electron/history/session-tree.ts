import type { Fields } from '../../shared/fields.ts';
import type { MessageRef } from '../../shared/history.ts';
import { PierError } from '../../shared/problem.ts';
import { asTyped, type Prompt } from '../../shared/prompt.ts';
import { type Entry, isEntry, isHeader, newEntry, readLines } from './entries.ts';
import { type Message, messageIn } from './messages.ts';

export interface TreeNode {
  entry: Entry;
  message: Message | undefined;
  parent: TreeNode | undefined;
  /** Oldest first. */
  children: TreeNode[];
}

export interface SessionTree {
  header: Fields & { cwd: string };
  /** In the file's order, so that pi resumes at the last. */
  nodes: TreeNode[];
}

/** Where a conversation can go on from a message. */
export interface Cut {
  last: TreeNode | undefined;
  /** Results for the calls that have none, to follow `last`. */
  additions: Entry[];
  draft?: Prompt;
}

/** pi's first format was a plain list. This is how pi itself links one. */
function linked(line: Fields, index: number): Fields {
  const { firstKeptEntryIndex: kept, ...fields } = line;
  const links = { id: `line-${index}`, parentId: index > 1 ? `line-${index - 1}` : null };
  return { ...fields, ...links, ...(typeof kept === 'number' && { firstKeptEntryId: `line-${kept}` }) };
}

/** Where a parent's line is lost, the line before stands in. */
export function readTree(path: string): SessionTree {
  const lines = [...readLines(path)];
  const header = lines.find(isHeader);
  if (!header)
    throw new PierError({ code: 'invalid', message: `${path} is not a session of pi.`, hint: 'Choose another.' });
  const version = Number(header.version ?? 1);
  const entries = (version < 2 ? lines.map(linked) : lines).filter(isEntry).filter(({ type }) => type !== 'session');

  const nodes: TreeNode[] = [];
  const byId = new Map<string, TreeNode>();
  for (const entry of entries) {
    const parent = entry.parentId === null ? undefined : (byId.get(entry.parentId) ?? nodes.at(-1));
    const mended = { ...entry, parentId: parent?.entry.id ?? null };
    const node = { entry: mended, message: messageIn(entry), parent, children: [] };
    parent?.children.push(node);
    byId.set(entry.id, node);
    nodes.push(node);
  }
  return { header: { ...header, version: Math.max(version, 2) }, nodes };
}

/** From the root down to the node. */
export function branchTo(last: TreeNode | undefined): TreeNode[] {
  const branch: TreeNode[] = [];
  for (let node = last; node; node = node.parent) branch.push(node);
  return branch.reverse();
}

export function activeBranch({ nodes }: SessionTree): TreeNode[] {
  return branchTo(nodes.at(-1));
}

export function speakerOf({ message }: TreeNode): 'user' | 'assistant' | undefined {
  return message?.role === 'user' || message?.role === 'assistant' ? message.role : undefined;
}

export function findMessage(tree: SessionTree, wanted: MessageRef): TreeNode {
  const isWanted = ({ entry, message }: TreeNode): boolean =>
    'entry' in wanted ? entry.id === wanted.entry : message?.role === wanted.from && message.at === wanted.at;
  const node = activeBranch(tree).findLast(isWanted) ?? tree.nodes.findLast(isWanted);
  if (node) return node;
  throw new PierError({
    code: 'not_found',
    message: 'That message is not in the conversation’s file.',
    hint: 'If it is still being written, try again when it is done.',
  });
}

/** The latest entry after it that neither says something new nor opens another branch. */
export function sequelOf({ children }: TreeNode): TreeNode | undefined {
  const sequels = children.filter((child) => !speakerOf(child) && child.entry.type !== 'branch_summary');
  return sequels.findLast(({ message }) => message?.role === 'toolResult') ?? sequels.at(-1);
}

/** Just before a prompt, or just after a reply and the results of its calls. A model refuses a call with no result. */
export function cutAt(node: TreeNode): Cut {
  if (node.message?.role === 'user')
    return { last: node.parent, additions: [], draft: { ...asTyped(node.message.text), images: node.message.images } };
  const unanswered = [...(node.message?.calls ?? [])];
  let last = node;
  for (let next = sequelOf(node); next && unanswered.length > 0; next = sequelOf(next)) {
    const callId = next.message?.role === 'toolResult' ? next.message.callId : undefined;
    const answered = unanswered.findIndex(({ id }) => id === callId);
    if (answered === -1) continue;
    unanswered.splice(answered, 1);
    last = next;
  }
  const additions: Entry[] = [];
  for (const { id, tool } of unanswered) {
    const content = [{ type: 'text', text: 'This call had no result when the conversation went on from here.' }];
    const result = { role: 'toolResult', toolCallId: id, toolName: tool, content, isError: true };
    const message = { ...result, timestamp: Date.now() };
    additions.push(newEntry('message', (additions.at(-1) ?? last.entry).id, { message }));
  }
  return { last, additions };
}
