// Apart from the prompt's schemas, so that the companion gets it without zod.

/** Those that every model API takes. */
export const IMAGE_TYPES = ['image/png', 'image/jpeg', 'image/gif', 'image/webp'];
