import { type ReactNode, useEffect } from 'react';
import { offerAt } from '../../shared/import-offer.ts';
import { ListDetail } from '../manager/panes.tsx';
import { NEW, useTopic } from '../pier.ts';
import { RowMark } from '../ui/row-mark.tsx';
import { shortMoment } from '../ui/short-moment.ts';
import { BundlePage } from './bundle-page.tsx';
import { importOffer, importText, useImportFlow } from './import-flow.ts';
import { ImportPage } from './import-page.tsx';

/** Text that is pasted outside any field. It never displaces a review that is being read. */
function importPasted({ target, clipboardData, defaultPrevented }: ClipboardEvent): void {
  const text = clipboardData?.getData('text/plain').trim();
  const isForField = target instanceof Element && target.closest('input, textarea, dialog');
  if (text && !defaultPrevented && !isForField && useImportFlow.getState().stage.at === 'start') importText(text);
}

export function BundlesView({ id }: { id?: string }): ReactNode {
  const bundles = useTopic('bundles');
  const isImporting = useImportFlow(({ stage }) => stage.at !== 'start');
  useEffect(() => {
    const offer = offerAt(id);
    if (offer) importOffer(offer);
  }, [id]);
  useEffect(() => {
    window.addEventListener('paste', importPasted);
    return () => window.removeEventListener('paste', importPasted);
  }, []);

  const showsImport = id ? id.startsWith(NEW) : isImporting;
  const selected = showsImport ? undefined : (bundles?.find((bundle) => bundle.id === id) ?? bundles?.[0]);
  const rows = bundles?.map((bundle) => ({
    id: bundle.id,
    title: bundle.id,
    detail: bundle.progress ? 'Downloading…' : bundle.profiles.join(', ') || 'No profile',
    time: shortMoment(bundle.refreshedAt),
    mark: <RowMark hasProblem={Boolean(bundle.problem)} />,
  }));
  return (
    <ListDetail section="bundles" rows={rows} selected={selected?.id} addLabel="Import a bundle">
      {selected ? <BundlePage key={selected.id} bundle={selected} /> : <ImportPage />}
    </ListDetail>
  );
}
