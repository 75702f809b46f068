export const taskMethods = {};
