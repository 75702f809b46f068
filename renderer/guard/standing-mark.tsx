import { Check, Minus, TriangleAlert } from 'lucide-react';
import type { ReactNode } from 'react';
import { STANDINGS, type Standing } from '../../shared/conformance.ts';

const ICONS = {
  holds: <Check className="text-good" />,
  gap: <TriangleAlert className="text-warn" />,
  not_applicable: <Minus className="text-muted" />,
};

export function StandingMark({ standing }: { standing: Standing }): ReactNode {
  return (
    <span
      role="img"
      aria-label={STANDINGS[standing]}
      title={STANDINGS[standing]}
      className="inline-flex h-5 items-center"
    >
      {ICONS[standing]}
    </span>
  );
}
