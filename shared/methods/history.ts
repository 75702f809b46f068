export const historyMethods = {};
