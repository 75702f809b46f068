// Apart from prompt.ts, so that the quick prompt's page loads no zod.
import { z } from 'zod';
import { IMAGE_TYPES } from './image-types.ts';
import { isBlank, MAX_IMAGE_MB } from './prompt.ts';

const MAX_TOTAL_MB = 40;

const base64Length = (megabytes: number): number => Math.ceil((megabytes * 1024 * 1024) / 3) * 4;

export const promptTextSchema = z.string().max(4_000_000, 'is longer than 4,000,000 characters');

const imageSchema = z.object({ mimeType: z.enum(IMAGE_TYPES), data: z.string().max(base64Length(MAX_IMAGE_MB)) });

export const draftSchema = z.object({
  text: z.string().default(''),
  images: z.array(imageSchema).default([]),
  files: z.array(z.object({ name: z.string(), text: z.string() })).default([]),
});

export const promptSchema = draftSchema
  .extend({ text: promptTextSchema })
  .refine((prompt) => !isBlank(prompt), 'is empty')
  .refine(
    ({ images }) => images.reduce((sum, { data }) => sum + data.length, 0) <= base64Length(MAX_TOTAL_MB),
    `has more than ${MAX_TOTAL_MB} MB of images`,
  );
