import type { BundleFile } from '../imports/bundle.ts';

export const asJson = (value: unknown): string => `${JSON.stringify(value, null, 2)}\n`;

export const textFile = (path: string, text: string): BundleFile => ({ path, bytes: Buffer.from(text) });
