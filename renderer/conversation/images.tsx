import { type ReactNode, useState } from 'react';
import type { Image } from '../../shared/prompt.ts';

export function imageUrl({ mimeType, data }: Image): string {
  return `data:${mimeType};base64,${data}`;
}

function Picture({ image, label }: { image: Image; label: string }): ReactNode {
  const [isLarge, setLarge] = useState(false);
  return (
    <button
      type="button"
      aria-pressed={isLarge}
      className={`max-w-full ${isLarge ? 'cursor-zoom-out' : 'cursor-zoom-in'}`}
      onClick={() => setLarge(!isLarge)}
    >
      <img alt={label} src={imageUrl(image)} className={`rounded-md border border-line ${isLarge ? '' : 'max-h-32'}`} />
    </button>
  );
}

export function Images({ images, className = '' }: { images?: Image[]; className?: string }): ReactNode {
  return (
    images && (
      <div className={`flex flex-wrap items-start gap-2 ${className}`}>
        {images.map((image, index) => (
          <Picture key={index} image={image} label={`Image ${index + 1}`} />
        ))}
      </div>
    )
  );
}
