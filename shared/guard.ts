import { z } from 'zod';

export const guardSchema = z.object({});
