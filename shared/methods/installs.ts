export const installMethods = {};
