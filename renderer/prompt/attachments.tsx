import { FileText, X } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Prompt } from '../../shared/prompt.ts';
import { changeDraft } from '../conversation/drafts.ts';
import { imageUrl } from '../conversation/images.tsx';
import { folderName } from '../ui/format.ts';

function Chip({ name, onRemove, children }: { name: string; onRemove(): void; children: ReactNode }): ReactNode {
  return (
    <li className="flex h-8 max-w-56 items-center gap-1.5 rounded-md border border-line bg-panel pl-1.5 text-xs">
      {children}
      <span className="truncate">{name}</span>
      <button
        type="button"
        aria-label={`Remove ${name}`}
        className="h-full px-1.5 text-muted hover:text-ink"
        onClick={onRemove}
      >
        <X />
      </button>
    </li>
  );
}

export function Attachments({ box, draft: { images, files } }: { box: string; draft: Prompt }): ReactNode {
  if (images.length + files.length === 0) return null;
  return (
    <ul aria-label="Attachments" className="flex flex-wrap gap-1.5">
      {images.map((image, index) => (
        <Chip
          key={index}
          name={`Image ${index + 1}`}
          onRemove={() => changeDraft(box, () => ({ images: images.toSpliced(index, 1) }))}
        >
          <img alt="" src={imageUrl(image)} className="size-5 rounded-sm object-cover" />
        </Chip>
      ))}
      {files.map(({ name }, index) => (
        <Chip
          key={index}
          name={folderName(name)}
          onRemove={() => changeDraft(box, () => ({ files: files.toSpliced(index, 1) }))}
        >
          <FileText className="text-muted" />
        </Chip>
      ))}
    </ul>
  );
}
