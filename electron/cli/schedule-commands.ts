import type { Command } from 'commander';

export function addScheduleCommands(_program: Command): void {}
