export const bundleMethods = {};
