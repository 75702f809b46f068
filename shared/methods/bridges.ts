export const bridgeMethods = {};
