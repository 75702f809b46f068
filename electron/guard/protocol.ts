// What both Pier and the companion say for a guard.

export const NO_SHELL = 'This profile is guarded and has no shell, so the command was not run.';
