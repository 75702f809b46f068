import { TriangleAlert } from 'lucide-react';
import type { ReactNode } from 'react';

export function ProblemMark(): ReactNode {
  return <TriangleAlert role="img" aria-label="Has a problem" className="text-bad" />;
}
