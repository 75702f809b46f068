import { diskFaultIn, diskProblem } from '../../../shared/disk-problem.ts';
import { messageOf, type Problem } from '../../../shared/problem.ts';
import { redact } from '../../secrets/redact.ts';
import type { NpmOptions } from './options.ts';

/** By npm's error code. The first that matches applies. */
const CAUSES: [code: RegExp, problem: (spec: string) => Problem][] = [
  [
    /^E(401|403|OTP|AUTH)/,
    (spec) => ({
      code: 'forbidden',
      message: `The npm registry refused access to ${spec}.`,
      hint: 'Check the token in your .npmrc, or renew it with `npm login`.',
    }),
  ],
  [
    /^E(404|TARGET|NOVERSIONS)$/,
    (spec) => ({
      code: 'not_found',
      message: `The npm registry does not have ${spec}, or a package that it needs.`,
      hint: 'Check the version, and the registry in your .npmrc.',
    }),
  ],
  [
    /^EINTEGRITY$|^TAR_|^Z_/,
    (spec) => ({
      code: 'unreachable',
      message: `A download for ${spec} was damaged: it does not match the registry’s checksum.`,
      hint: 'Try again. If it keeps happening, tell whoever runs the registry or the proxy.',
    }),
  ],
  [
    /CERT|^UNABLE_TO_/,
    () => ({
      code: 'unreachable',
      message: 'The npm registry’s certificate is not trusted.',
      hint: 'Name your company’s certificate as `cafile` in your .npmrc, or in `NODE_EXTRA_CA_CERTS`.',
    }),
  ],
  [
    /^E(CONN|NOTFOUND|AI_AGAIN|HOSTUNREACH|NETUNREACH|INVALIDPROXY|\d{3}$)|TIME(D)?OUT/,
    () => ({
      code: 'unreachable',
      message: 'The npm registry could not be reached, or answered with an error.',
      hint: 'Check your connection, and the registry and proxy in your .npmrc.',
    }),
  ],
  [
    /^E(ACCES|PERM)$/,
    (spec) => ({
      code: 'internal',
      message: `${spec} could not be saved.`,
      hint: 'Check that Pier’s data folder is writable.',
    }),
  ],
];

/** A registry may echo a token in its answer, and an address may hold a password. */
function withoutSecrets(text: string, options: NpmOptions): string {
  const secrets = Object.entries(options).flatMap(([name, value]) =>
    /(_auth|_authToken|_password)$/.test(name) && typeof value === 'string' && value ? [value] : [],
  );
  return redact(text, secrets).replace(/(?<=:\/\/)[^\s/]+@/g, '');
}

export function explainFailure(error: unknown, spec: string, options: NpmOptions, folder: string): Problem {
  const fault = diskFaultIn(messageOf(error));
  if (fault) return diskProblem(fault, folder);
  const code = String((error as { code?: unknown } | undefined)?.code);
  const shown = withoutSecrets(spec, options);
  const problem = CAUSES.find(([pattern]) => pattern.test(code))?.[1](shown) ?? {
    code: 'internal',
    message: `${shown} could not be installed.`,
    hint: 'Check the name and your .npmrc, and try again.',
  };
  // For a mismatch, npm's words are only the two checksums.
  if (code === 'EINTEGRITY') return problem;
  return { ...problem, details: withoutSecrets(messageOf(error), options).slice(0, 1000) };
}
