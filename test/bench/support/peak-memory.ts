import { descendantsMb } from './processes.ts';

const INTERVAL_MS = 50;

/** Linux only. The function that it returns stops, and gives the peak above the start, in MB. */
export function meterMemory() {
  const start = descendantsMb();
  let peak = start;
  const sample = () => {
    peak = Math.max(peak, descendantsMb());
  };
  const timer = setInterval(sample, INTERVAL_MS).unref();
  return () => {
    clearInterval(timer);
    sample();
    return peak - start;
  };
}
