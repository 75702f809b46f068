import { PackageOpen, X } from 'lucide-react';
import type { ReactNode } from 'react';
import { BUNDLE_KINDS } from '../../shared/bundle.ts';
import { importPlace } from '../../shared/import-offer.ts';
import { goTo, pier } from '../pier.ts';
import { Button } from '../ui/button.tsx';

export interface DroppedBundle {
  file: File;
  path: string;
  kind: keyof typeof BUNDLE_KINDS;
}

/** Whether what was dropped on a prompt could be imported. Its content decides. */
export async function findBundle([file, ...others]: File[]): Promise<DroppedBundle | undefined> {
  const path = file && others.length === 0 && !file.type.startsWith('image/') && window.pathOfFile(file);
  if (!file || !path) return undefined;
  const review = await pier.call('bundles.open', { source: { path } }).catch(() => undefined);
  if (review) void pier.call('bundles.discard', { review: review.id });
  return review && { file, path, kind: review.kind };
}

/** An archive of a bundle is of no use to a model. A project's folder or an mcp.json may well be what a prompt is about. */
export function isOnlyForImport({ file }: DroppedBundle): boolean {
  return /zip/.test(file.type);
}

export function openReview({ path }: DroppedBundle): void {
  goTo(importPlace({ path }));
}

interface Props {
  dropped: DroppedBundle;
  onAttach(): void;
  onClose(): void;
}

export function ImportOrAttach({ dropped, onAttach, onClose }: Props): ReactNode {
  const then = (act: () => void) => (): void => {
    onClose();
    act();
  };
  return (
    <div className="flex items-center gap-2 rounded-lg border border-line bg-panel py-1.5 pr-1.5 pl-3">
      <PackageOpen className="text-muted" />
      <p role="alert" className="mr-auto min-w-0 wrap-anywhere">
        <span className="font-medium">{dropped.file.name}</span>
        <span className="text-muted"> can be imported ({BUNDLE_KINDS[dropped.kind]})</span>
      </p>
      <Button onClick={then(onAttach)}>Attach</Button>
      <Button look="primary" onClick={then(() => openReview(dropped))}>
        Import…
      </Button>
      <Button look="quiet" aria-label="Dismiss" onClick={onClose}>
        <X />
      </Button>
    </div>
  );
}
