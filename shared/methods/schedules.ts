export const scheduleMethods = {};
