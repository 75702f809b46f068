import type { BundleView } from '../../shared/bundle.ts';
import type { Foundation } from '../core.ts';
import { Signal } from '../platform/signal.ts';
import type { BundleFile } from './bundle.ts';

export class Bundles {
  readonly changed = new Signal();
  readonly parts: Foundation;

  constructor(parts: Foundation) {
    this.parts = parts;
  }

  list(): BundleView[] {
    return [];
  }

  /** For "Install into a project": by path within `.pi/`, with an `{env:NAME}` for each secret, and those names. */
  async original(_id: string): Promise<{ files: BundleFile[]; variables: string[] }> {
    return { files: [], variables: [] };
  }
}
