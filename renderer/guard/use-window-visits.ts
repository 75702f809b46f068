import { useEffect, useState } from 'react';

/** Counts the user's returns to the window. Skills and workspaces are edited elsewhere, and Pier does not watch them. */
export function useWindowVisits(): number {
  const [visits, setVisits] = useState(0);
  useEffect(() => {
    const count = (): void => setVisits((before) => before + 1);
    window.addEventListener('focus', count);
    return () => window.removeEventListener('focus', count);
  }, []);
  return visits;
}
