const CREDENTIAL_NAME =
  /(key|token|secret|credential|password|passwd|passphrase|cookie|signature|authorization)s?(?![a-z])|(^|[_-])(auth|pass|pat|pw|jwt|dsn|bearer)($|[_-])|._pwd$|^(op|bw)_session/i;

/** Whether a header or a variable of this name is likely to hold a credential. */
export function isCredentialName(name: string): boolean {
  return CREDENTIAL_NAME.test(name);
}
