export const budgetMethods = {};
