export const proposalMethods = {};
