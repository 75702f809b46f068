import { z } from 'zod';

export const actionsSchema = z.array(z.object({ name: z.string() }));
