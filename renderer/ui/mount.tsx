import type { ReactNode } from 'react';
import { createRoot } from 'react-dom/client';

export function mount(page: ReactNode): void {
  createRoot(document.getElementById('root') as HTMLElement).render(page);
}
