import { isCredentialName, isPlainSetting, namesSecret, TOKEN_PREFIX } from '../../shared/credentials.ts';
import { MASK, redact } from '../secrets/redact.ts';
import { SCRIPT_NAME } from './code-files.ts';

// A review must not hide code. So what is masked is one word, with no room for a call, an expansion or a second command,
// or else a quoted string that is surely a string.

const PROGRAM_NAME = /\.([cm]?[jt]sx?|py|rb)$/i;
const VARIABLES_NAME = /\.env(rc)?(\.[\w.-]+)?$|\.toml$/i;

const URL_PASSWORD = /(:\/\/[\w.%-]{0,80}:)[\w.%!*+~-]{1,200}@/g;
const TOKEN = new RegExp(
  String.raw`(?<![\w./-])(?:(?:${TOKEN_PREFIX})[\w-]{12,}|eyJ[\w-]{8,}\.eyJ[\w-]+\.[\w-]+)(?![\w(\`/-]|\.\w)`,
  'g',
);
const PRIVATE_KEY = /PRIVATE KEY-----[\w\s+/=\\]{64,8000}-----END/g;

const WORD = String.raw`[\w+/.@%!#*^~-]+(?::[\w+/.@%!#*^~-]+)?={0,2}(?=["'\s,;&}\]]|\\"|$)`;
/** In a shell, what follows `NAME= ` is a command. */
const ASSIGNMENT = new RegExp(
  String.raw`(?<![\w-])([\w-]{1,80})((?:=|["']? {1,9}= {0,9}|["']? {0,9}: {0,9})(["']?)(?:Bearer |Basic |Token )?)(?=(${WORD}))`,
  'g',
);
const FLAG = new RegExp(String.raw`(?<![\w-])(--?[\w-]{1,80})(?:["'],\s{0,40}["']|["']? {1,9}["']?)(?=(${WORD}))`, 'g');
/** The first word after such a program's own flags is what it runs. */
const RUNNER =
  /\b(p?npx|bunx|uvx|dlx|node|bun|deno|python3?|(ba|z)?sh|env|exec|sudo|run)([\s"',:[]+(args|-[\w=-]*))*[\s"',:[]+$/;

/** What such a variable holds is code. */
const RUN_VARIABLE = /(?:^|[;|&(`]|\b(?:eval|source|exec|then|do) |(?<!\S)(?:\.|-c) )[ \t]{0,80}"?\$\{?(\w+)/gm;

const QUOTED_VARIABLE = /^(\s*(?:export +)?(\w+)(?:=| += *))('[^'"`]+'|"[^'"`$\\]+")(?=\s*$|\s+#)/;
/** It leaves no quote, here-document or continuation open for the next line. */
const CLOSED_LINE = /^(?:[^'"`\\#<]|'[^']*'|"[^'"`\\]*")*(?:(?<!\S)#.*\r?)?$/;

const isKeyLike = (word: string): boolean => /^(?=.*\d)[\w+/][\w+/.:=-]{11,}$/.test(word);

/** Where code comes from and where a token goes are what a reviewer looks for. */
function isPlace(word: string): boolean {
  const isBase64 = /^[A-Za-z\d+/]{40,}=*$/.test(word);
  return !isBase64 && (/^(\.{0,2}|~)\/|^\w+:\/\/[^@]*$/.test(word) || SCRIPT_NAME.test(word));
}

function isSecretValue(
  run: Set<string>,
  file: string,
  [, name = '', sign = '', quote, word = '']: RegExpExecArray,
): boolean {
  if (!isCredentialName(name) || isPlainSetting(word) || isPlace(word)) return false;
  if (PROGRAM_NAME.test(file)) return Boolean(quote) && isKeyLike(word);
  const isVariable = VARIABLES_NAME.test(file) || (!sign.includes(' =') && /^[A-Z\d_]+$|^--|passw/.test(name));
  return (isKeyLike(word) || (isVariable && namesSecret(name))) && !run.has(name);
}

function isSecretArgument(text: string, { 1: flag = '', 2: word = '', index }: RegExpExecArray): boolean {
  if (!isCredentialName(flag) || word.startsWith('-') || isPlainSetting(word) || isPlace(word)) return false;
  return (
    ((namesSecret(flag) && word.length >= 6) || isKeyLike(word)) &&
    !RUNNER.test(text.slice(Math.max(0, index - 200), index))
  );
}

/** The pattern looks ahead at the word, its last group, so that a word which stays can hold a match of its own. */
function maskWords(text: string, pattern: RegExp, isSecret: (match: RegExpExecArray) => boolean): string {
  let masked = '';
  let from = 0;
  for (const match of text.matchAll(pattern)) {
    if (match.index < from || !isSecret(match)) continue;
    const start = match.index + match[0].length;
    masked += text.slice(from, start) + MASK;
    from = start + (match.at(-1) ?? '').length;
  }
  return masked + text.slice(from);
}

function maskQuotedVariables(text: string, run: Set<string>): string {
  const lines = text.split('\n');
  for (const [index, line] of lines.entries()) {
    if (!CLOSED_LINE.test(line)) break;
    lines[index] = line.replace(QUOTED_VARIABLE, (all, start, name, quoted) => {
      const value = quoted.slice(1, -1);
      const isSecret = namesSecret(name) && !value.includes('$(') && !isPlainSetting(value) && !isPlace(value);
      return isSecret && !run.has(name) ? start + quoted[0] + MASK + quoted[0] : all;
    });
  }
  return lines.join('\n');
}

/**
 * The user's files and variables may hold a key, which neither a window nor Pier's record of a review may. A text with
 * no file name is taken for a command.
 */
export function maskCredentials(text: string, known: string[], file = ''): string {
  const run = new Set([...text.matchAll(RUN_VARIABLE)].map(([, name = '']) => name));
  const unquoted = VARIABLES_NAME.test(file) ? maskQuotedVariables(text, run) : text;
  const unassigned = maskWords(unquoted, ASSIGNMENT, (match) => isSecretValue(run, file, match));
  const masked = maskWords(unassigned, FLAG, (match) => isSecretArgument(unassigned, match))
    .replace(URL_PASSWORD, `$1${MASK}@`)
    .replace(TOKEN, MASK)
    .replace(PRIVATE_KEY, (block) => block.replace(/[A-Za-z\d+/]{64,}/g, MASK));
  // A short stand-in for a key, such as "ollama", may well be a word of the code.
  return redact(
    masked,
    known.filter((secret) => secret.length >= 12),
  );
}
