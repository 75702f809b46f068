import type { Foundation } from '../core.ts';
import { Signal } from '../platform/signal.ts';

export class Bridges {
  readonly changed = new Signal();
  readonly parts: Foundation;

  constructor(parts: Foundation) {
    this.parts = parts;
  }
}
