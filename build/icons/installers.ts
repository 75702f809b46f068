import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { renderPng, TILE } from './render.ts';

export const LINUX_SIZES = [16, 24, 32, 48, 64, 128, 256, 512];
const WINDOWS_SIZES = [16, 24, 32, 48, 64, 256];
const MACOS_SIZES = { ic11: 32, ic12: 64, ic07: 128, ic08: 256, ic13: 256, ic09: 512, ic14: 512, ic10: 1024 };

/** A header, a row for each image, and then the images. */
function ico(): Buffer {
  const table = Buffer.alloc(6 + 16 * WINDOWS_SIZES.length);
  table.writeUInt16LE(1, 2); // An icon, and not a cursor.
  table.writeUInt16LE(WINDOWS_SIZES.length, 4);
  let offset = table.length;
  const images = WINDOWS_SIZES.map((size, index) => {
    const image = renderPng(size, TILE);
    const row = table.subarray(6 + 16 * index);
    row.fill(size % 256, 0, 2); // Width and height, where 0 stands for 256.
    row.writeUInt16LE(1, 4); // Planes.
    row.writeUInt16LE(32, 6); // Bits to a pixel.
    row.writeUInt32LE(image.length, 8);
    row.writeUInt32LE(offset, 12);
    offset += image.length;
    return image;
  });
  return Buffer.concat([table, ...images]);
}

function icnsBlock(type: string, content: Buffer): Buffer {
  const header = Buffer.alloc(8, type);
  header.writeUInt32BE(header.length + content.length, 4);
  return Buffer.concat([header, content]);
}

function icns(): Buffer {
  const withMargin = `<g transform="translate(16 16) scale(0.86) translate(-16 -16)">${TILE}</g>`; // As the Dock's have.
  const blocks = Object.entries(MACOS_SIZES).map(([type, size]) => icnsBlock(type, renderPng(size, withMargin)));
  return icnsBlock('icns', Buffer.concat(blocks));
}

/** The app's icon in each form that a package needs. */
export function renderInstallerIcons(folder: string): void {
  mkdirSync(folder, { recursive: true });
  for (const size of LINUX_SIZES) writeFileSync(join(folder, `${size}x${size}.png`), renderPng(size, TILE));
  writeFileSync(join(folder, 'app.ico'), ico());
  writeFileSync(join(folder, 'app.icns'), icns());
}
