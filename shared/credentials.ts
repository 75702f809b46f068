const CREDENTIAL_NAME =
  /(key|token|secret|credential|password|passwd|passphrase|cookie|signature|authorization)s?(?![a-z])|(^|[_-])(auth|pass|pat|pw|jwt|dsn|bearer)($|[_-])|._pwd$|^(op|bw)_session/i;

/** Whether a header or a variable of this name is likely to hold a credential. */
export function isCredentialName(name: string): boolean {
  return CREDENTIAL_NAME.test(name);
}

/** Such a name says where a credential is or how it is used: TOKEN_FILE, --auth. */
const ABOUT_A_CREDENTIAL =
  /(command|cmd|helper|process|program|script|path|file|dir|url|mode|type|method|env|var|name|header)$|^-*(auth$|no-)/i;

/** Whether even a short word under this name is the credential itself. */
export function namesSecret(name: string): boolean {
  return isCredentialName(name) && !ABOUT_A_CREDENTIAL.test(name);
}

/** How well-known kinds of token begin. */
export const TOKEN_PREFIX = 'sk-|sk_live_|gsk_|xai-|hf_|gh[pousr]_|github_pat_|glpat-|xox[a-z]-|AIza|AKIA';

/** A URL with a password, a private key, or a well-known kind of token. */
const CREDENTIAL_VALUE = new RegExp(
  String.raw`://[^\s/:@]*:[^\s/@]+@|PRIVATE KEY-----|^(Authorization: )?(Bearer |Basic |${TOKEN_PREFIX})[\w.-]{12,}|^eyJ[\w-]+\.eyJ`,
);

export function isCredentialValue(value: string): boolean {
  return CREDENTIAL_VALUE.test(value);
}

/** A short number or a boolean, which is no secret under any name: MAX_TOKENS=4096. */
export function isPlainSetting(value: string): boolean {
  return /^(-?\d{1,7}(\.\d{1,3})?|true|false|yes|no|on|off)$/i.test(value);
}

export function isCredential(name: string, value: string): boolean {
  return value !== '' && !isPlainSetting(value) && (isCredentialName(name) || isCredentialValue(value));
}

export function hasKeyInQuery(url: string): boolean {
  return [...(URL.parse(url)?.searchParams ?? [])].some(([name, value]) => isCredential(name, value));
}

/** A shorter key, such as "ollama", is a stand-in, and may well be a word of a text. */
export const MIN_KEY_LENGTH = 12;

/** A header's value less its scheme. */
export const tokenOf = (secret: string): string => secret.replace(/^(Bearer|Basic|Token) +/i, '');
