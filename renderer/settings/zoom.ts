import { type Settings, ZOOMS } from '../../shared/settings.ts';
import { pier, useTopic } from '../pier.ts';
import { SHORTCUTS, useShortcut } from '../ui/shortcuts.ts';

export function setZoom(zoom: Settings['zoom']): Promise<void> {
  return pier.call('settings.set', { zoom });
}

/** One step in or out, where there is one left. */
export function stepZoom(from: Settings['zoom'], step: 1 | -1): Promise<void> {
  return setZoom(ZOOMS[ZOOMS.indexOf(from) + step] ?? from);
}

export function useZoom(): Settings['zoom'] {
  return useTopic('settings')?.zoom ?? 100;
}

export function useZoomKeys(): void {
  const zoom = useZoom();
  useShortcut(SHORTCUTS.zoomIn, () => void stepZoom(zoom, 1));
  useShortcut(SHORTCUTS.zoomOut, () => void stepZoom(zoom, -1));
  useShortcut(SHORTCUTS.resetZoom, () => void setZoom(100));
}
