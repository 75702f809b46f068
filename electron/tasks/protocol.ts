// What Pier and the companion say to each other about a task.

/** Holds the path of a file with the tool's parameters. */
export const TASK_VARIABLE = 'PIER_TASK';
export const TASK_TOOL = 'submit_result';
/** Takes the arguments as the model wrote them, and fails with what is wrong with them. */
export const TASK_PATH = '/task';
/** How many replies a model has in which to give a valid result. */
export const MAX_TRIES = 3;
