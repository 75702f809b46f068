import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Resvg } from '@resvg/resvg-js';
import { LOGO_PATH } from '../../shared/logo.ts';

const glyph = (colour: string): string =>
  `<path d="${LOGO_PATH}" fill="none" stroke="${colour}" stroke-width="2.6" stroke-linecap="round"/>`;

/** A coloured tile reads on light and dark panels alike. */
export const TILE = `<rect x="1" y="1" width="30" height="30" rx="8" fill="#0e7c86"/>${glyph('#fff')}`;

/** The states differ in shape as well as colour, because macOS draws template images in one colour. */
const BADGES: Record<string, (colour?: string) => string> = {
  idle: () => '',
  working: (colour = '#38bdf8') => `<circle cx="25" cy="7" r="4.5" fill="none" stroke="${colour}" stroke-width="3"/>`,
  'needs-you': (colour = '#f59e0b') => `<circle cx="25" cy="7" r="7" fill="${colour}"/>`,
};

function withBadge(base: string, badge: string): string {
  if (!badge) return base;
  const gap = '<mask id="gap"><rect width="32" height="32" fill="#fff"/><circle cx="25" cy="7" r="8.5"/></mask>';
  return `${gap}<g mask="url(#gap)">${base}</g>${badge}`;
}

export function renderPng(size: number, shapes: string): Buffer {
  const svg = `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 32 32">${shapes}</svg>`;
  return new Resvg(svg, { fitTo: { mode: 'width', value: size }, font: { loadSystemFonts: false } }).render().asPng();
}

export function renderIcons(folder: string): void {
  mkdirSync(folder, { recursive: true });
  const write = (name: string, size: number, shapes: string): void =>
    writeFileSync(join(folder, `${name}.png`), renderPng(size, shapes));

  write('app', 512, TILE);
  for (const [state, badge] of Object.entries(BADGES)) {
    write(`tray-${state}`, 32, withBadge(TILE, badge()));
    write(`tray-${state}Template`, 20, withBadge(glyph('#000'), badge('#000')));
    write(`tray-${state}Template@2x`, 40, withBadge(glyph('#000'), badge('#000')));
  }
}
