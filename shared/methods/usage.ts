export const usageMethods = {};
