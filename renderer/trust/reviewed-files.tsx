import type { ReactNode } from 'react';
import { revealHidden } from '../../shared/tool-text.ts';
import type { ReviewedFile } from '../../shared/trust.ts';
import { FoldedText } from '../ui/folded-text.tsx';

const MAX_OPEN = 3;
const LINE_LOOKS: Record<string, string> = { '+': 'text-good', '-': 'text-bad', '@': 'text-muted' };

export function shownText(text: string): string {
  return revealHidden(text.replaceAll('\r\n', '\n')).trimEnd();
}

function FileText({ text, change }: ReviewedFile): ReactNode {
  if (text === undefined) return change === 'removed' ? 'It is gone.' : 'It is not shown.';
  if (change !== 'changed') return shownText(text);
  return shownText(text)
    .split('\n')
    .map((line, index) => (
      <span key={index} className={`block ${LINE_LOOKS[line.charAt(0)] ?? ''}`}>
        {line}
      </span>
    ));
}

/** A few files all start open. Of more, only the code does, if there is little of it. */
export function ReviewedFiles({ files }: { files: ReviewedFile[] }): ReactNode {
  const code = files.filter(({ isCode }) => isCode);
  const open = [files, code].find(({ length }) => length <= MAX_OPEN) ?? [];
  return files.map((file) => (
    <FoldedText
      key={file.name}
      name={revealHidden(file.name)}
      mark={file.change ?? (file.isCode ? 'code' : 'text')}
      startsOpen={open.includes(file) && file.text !== undefined}
    >
      <FileText {...file} />
    </FoldedText>
  ));
}
