import { PierError } from '../../shared/problem.ts';
import { PI_IMAGE_LIMITS } from '../../shared/prompt.ts';

const { maxWidth, maxHeight, maxBytes } = PI_IMAGE_LIMITS;
const JPEG_QUALITY = 0.8;

function decode(file: File): Promise<ImageBitmap> {
  return createImageBitmap(file).catch(() => {
    const message = `${file.name} cannot be read as an image.`;
    throw new PierError({ code: 'invalid', message, hint: 'It may be damaged. Save it again, as a PNG or a JPEG.' });
  });
}

/** The smaller of the two encodings, as in pi. */
async function encode(bitmap: ImageBitmap, scale: number): Promise<Blob> {
  const [width = 1, height = 1] = [bitmap.width, bitmap.height].map((side) => Math.max(Math.round(side * scale), 1));
  const canvas = new OffscreenCanvas(width, height);
  const context = canvas.getContext('2d') as OffscreenCanvasRenderingContext2D;
  context.imageSmoothingQuality = 'high';
  context.drawImage(bitmap, 0, 0, width, height);
  const asPng = canvas.convertToBlob({ type: 'image/png' });
  // A JPEG would be black where the image is transparent.
  context.globalCompositeOperation = 'destination-over';
  context.fillStyle = 'white';
  context.fillRect(0, 0, width, height);
  const [png, jpeg] = await Promise.all([asPng, canvas.convertToBlob({ type: 'image/jpeg', quality: JPEG_QUALITY })]);
  return jpeg.size < png.size ? jpeg : png;
}

/** pi would do this itself after Enter, but takes seconds for what the browser does in a fraction of one. */
export async function scaledImage(file: File, mayScale: () => Promise<boolean>): Promise<Blob> {
  const bitmap = await decode(file);
  try {
    const scale = Math.min(maxWidth / bitmap.width, maxHeight / bitmap.height, 1);
    const fits = scale === 1 && (file.size / 3) * 4 < maxBytes;
    return fits || !(await mayScale()) ? file : await encode(bitmap, scale);
  } finally {
    bitmap.close();
  }
}
