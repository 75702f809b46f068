import type { ExportFormat } from '../../../shared/history.ts';
import { writeText } from '../../home/files.ts';
import { activeBranch, readTree } from '../session-tree.ts';
import { toHtml } from './html.ts';
import { toMarkdown } from './markdown.ts';
import { partsOf } from './parts.ts';

export interface ExportOrder {
  from: string;
  to: string;
  title: string;
  format: ExportFormat;
}

export async function exportSession({ from, to, title, format }: ExportOrder): Promise<void> {
  const tree = readTree(from);
  const { cwd, timestamp } = tree.header;
  const about = typeof timestamp === 'string' ? `${cwd} · ${timestamp.slice(0, 10)}` : cwd;
  const render = format === 'html' ? toHtml : toMarkdown;
  await writeText(to, render({ title, about, parts: partsOf(activeBranch(tree)) }));
}
