import type { Command } from 'commander';

export function addProposalCommand(_program: Command): void {}
