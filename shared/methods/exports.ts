export const exportMethods = {};
