export const changeMethods = {};
