import { Option } from 'commander';
import { PERMISSION_MODES } from '../../shared/permissions.ts';

export const jsonOption = (): Option => new Option('--json', 'print the result as JSON');

export const permissionsOption = (): Option =>
  new Option('--permissions <mode>', 'what runs without asking').choices(PERMISSION_MODES);
