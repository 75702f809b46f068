import type { Command } from 'commander';

export function addTaskCommand(_program: Command): void {}
