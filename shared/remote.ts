import { z } from 'zod';

export const remoteSchema = z.strictObject({ host: z.string() });
