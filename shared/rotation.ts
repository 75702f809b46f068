import { z } from 'zod';

export const rotationSchema = z.object({});
