import { PierError } from '../../../shared/problem.ts';

const MB = 1024 * 1024;

export const LIMITS = {
  archiveBytes: 50 * MB,
  unpackedBytes: 100 * MB,
  fileBytes: 20 * MB,
  /** Of a file that is parsed. */
  documentBytes: 5 * MB,
  instructionsBytes: MB / 2,
  profileBytes: MB / 4,
  profileLines: 5000,
  profileFields: 100,
  profileValues: 2000,
  serverBytes: MB / 32,
  files: 5000,
  folderDepth: 16,
  nameBytes: 255,
  nesting: 32,
  gateways: 100,
  models: 5000,
  servers: 100,
  patterns: 100,
  /** In one model or provider, or in a list of variables, arguments or resources. */
  values: 500,
  faults: 1000,
  notes: 100,
};

export function refusal(message: string, hint: string): PierError {
  return new PierError({ code: 'invalid', message, hint });
}

/** `notes` say what was passed over. */
export function unknownKind(notes: string[] = []): PierError {
  const hint = 'Choose a bundle, a .pi folder, a Paperclip agent, or a models.json, mcp.json or settings.json.';
  return refusal(['Pier finds nothing in it to import.', ...notes.slice(0, 1)].join(' '), hint);
}

export function pastLimit(fault: string): PierError {
  return refusal(`${fault}, which is Pier’s limit.`, 'Leave out what the profile does not need, and import it again.');
}

export function requireSize(subject: string, bytes: number, limit: number): void {
  if (bytes > limit)
    throw pastLimit(`${subject} is larger than ${limit < MB ? `${limit / 1024} kB` : `${limit / MB} MB`}`);
}

export function requireCount(things: string, count: number, limit: number): void {
  if (count > limit) throw pastLimit(`It has more than ${limit.toLocaleString('en')} ${things}`);
}
