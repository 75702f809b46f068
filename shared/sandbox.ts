import { z } from 'zod';

export const sandboxSchema = z.object({});
