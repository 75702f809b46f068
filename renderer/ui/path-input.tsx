import type { ComponentProps, ReactNode } from 'react';
import { pier } from '../pier.ts';
import { Button } from './button.tsx';

interface Props extends Omit<ComponentProps<'input'>, 'onChange'> {
  /** With none, the path is on another machine and can only be typed. */
  browses?: 'File' | 'Folder';
  value: string;
  onChange(path: string): void;
}

export function PathInput({ browses, onChange, ...input }: Props): ReactNode {
  const browse = async (kind: 'File' | 'Folder'): Promise<void> =>
    onChange((await pier.call(`desktop.choose${kind}`, {})) ?? input.value);
  return (
    <div className="flex items-center gap-2">
      <input {...input} spellCheck={false} onChange={({ target }) => onChange(target.value)} />
      {browses && (
        <Button className="h-8" onClick={() => void browse(browses)}>
          Browse…
        </Button>
      )}
    </div>
  );
}
