export const remoteMethods = {};
