import { median } from '../support/median.ts';

const figure = (value: number, unit: string) =>
  `${value.toLocaleString('en', { maximumFractionDigits: value < 1 ? 2 : value < 100 ? 1 : 0 })} ${unit}`.trim();

export function printHeading() {
  console.log('| Work | Pier | Against | Ratio | Target |\n|---|--:|--:|--:|---|');
}

const verdict = (value: number, target: number | undefined, unit: string) =>
  target === undefined ? '' : `≤ ${target}${unit}${value <= target ? '' : ', **missed**'}`;

/** Prints the medians. The target is the highest ratio that meets it. */
export function printRatio(
  work: string,
  unit: string,
  pier: number[],
  [name, other]: [string, number[]],
  target?: number,
) {
  const ratio = median(pier) / median(other);
  const cells = [
    figure(median(pier), unit),
    `${name} ${figure(median(other), unit)}`,
    `${Number(ratio.toPrecision(ratio < 1 ? 2 : 3))}×`,
  ];
  console.log(`| ${[work, ...cells, verdict(ratio, target, '×')].join(' | ')} |`);
}

export function printAmount(
  work: string,
  unit: string,
  pier: number,
  [name, other]: [string, number],
  target?: number,
) {
  console.log(
    `| ${[work, figure(pier, unit), `${name} ${figure(other, unit)}`, '', verdict(pier, target, ` ${unit}`.trimEnd())].join(' | ')} |`,
  );
}
