import { InvalidArgumentError, Option } from 'commander';
import { PERMISSION_MODES } from '../../shared/permissions.ts';

export const jsonOption = (): Option => new Option('--json', 'print the result as JSON');

export const profileOption = (): Option => new Option('--profile <name>', 'default: the profile chosen in the tray');

export const modelOption = (): Option => new Option('--model <gateway/model>', 'default: the profile’s model');

export const cwdOption = (): Option =>
  new Option('--cwd <dir>', 'default: the profile’s folder, or else the current one');

export const permissionsOption = (): Option =>
  new Option('--permissions <mode>', 'what runs without asking').choices(PERMISSION_MODES);

function seconds(text: string): number {
  if (Number(text) > 0) return Number(text);
  throw new InvalidArgumentError('Give a number of seconds above 0.');
}

export const timeoutOption = (work: string): Option =>
  new Option('--timeout <seconds>', `stop the ${work} after this long`).argParser(seconds);

/** The parser of an option that may be given several times. */
export const repeatable = (value: string, earlier: string[] = []): string[] => [...earlier, value];
