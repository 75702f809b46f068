import { type ReactNode, useEffect, useState } from 'react';

/** “in 3 s”, and then “now”. */
export function Countdown({ until }: { until: number }): ReactNode {
  const [now, setNow] = useState(Date.now());
  useEffect(() => {
    const timer = setInterval(() => setNow(Date.now()), 250);
    return () => clearInterval(timer);
  }, []);
  const seconds = Math.ceil((until - now) / 1000);
  return <span className="tabular-nums">{seconds > 0 ? `in ${seconds} s` : 'now'}</span>;
}
