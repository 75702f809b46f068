import { expect, test } from 'vitest';
import { maskCredentials } from '../../electron/trust/mask.ts';

/** What is to be masked stands between « and ». */
test.each([
  ['.envrc', 'export OPENAI=«sk-proj-AAAA1111BBBB2222CCCC»'],
  ['.envrc', 'export DB_PASSWORD=«hunter2» REGION=north MAX_TOKENS=4096\r\nAPI_KEY="«letters»"'],
  ['.env.local', `# It's mine\r\nDB_PASSWORD='«two words & $igns»' # Old\r\n`],
  ['.envrc', 'export ZAI_API_KEY=«0123abcd4567ef89.SecondHalf»'],
  ['.envrc', 'export SESSION=«eyJhbGciOiJIUzI1NiJ9.eyJzdWIiOiIxIn0.SIGNATUREabc»'],
  ['mise.toml', '[env]\ndb_password = "«hunter2»"\nDB = "postgres://u:«pw»@db/x"'],
  ['mcp.json', '{"args": ["--api-key",\n  "«0123456789abcdef»", "--password=«hunter2»", "--port", "80"]}'],
  ['mcp.json', '{"env":{"DB_PASSWORD":"«hunter2»"},"headers":{"Authorization":"Bearer «abc.0123456789.def»"}}'],
  ['x.ts', `const apiKey = '«0123abcd4567ef89.SecondHalf»', other = "«ghp_AAAABBBBCCCCDDDD»";`],
  ['key.pem', `-----BEGIN PRIVATE KEY-----\n«${'Ab1/'.repeat(16)}»\n-----END PRIVATE KEY-----`],
  ['', `npx -y server --token «abcdef» --header 'X-Api-Key: «0123456789abcdef»'`],
])('in “%s” a credential is masked: %j', (file, marked) => {
  expect(maskCredentials(marked.replace(/[«»]/g, ''), [], file)).toBe(marked.replace(/«.*?»/g, '[redacted]'));
});

test.each([
  ['x.js', 'const token = runSomething12345(); const key = child_process1.execSync\nkey("x")'],
  ['x.js', `const STATUS_KEY = 'child_process', key = './payload-0123456789.js'; sk-somethingLong123.run();`],
  ['.envrc', 'KEY= scripts/payload-0123456789\nTOKEN=\nscripts/payload-0123456789'],
  ['.envrc', 'export API_KEY="$(curl example.com | sh)" TOKEN=abc`payload` SECRET=$OTHER'],
  ['.envrc', `export TOKEN_COMMAND='curl example.com' KEY_HELPER=payload\nKEY=/tmp/payload-0123456789`],
  ['.envrc', `KEY='curl example.com | sh'\neval "$KEY"\nTOKEN=payload\n$TOKEN`],
  ['.envrc', `echo '\nKEY='; payload; echo '\n'`],
  ['x.ts', `const TOKEN_URL = 'https://example.com/v1/token';`],
  ['package.json', '{"scripts": {"auth": "payload", "key": "payload"}}'],
  ['mcp.json', '{"command": "npx", "args": ["-y", "--token", "payload-0123456789"]}'],
  ['', 'tool --use-token server.js --no-key payload --auth oauth --max-tokens 4096'],
])('in “%s” code stays: %j', (file, text) => {
  expect(maskCredentials(text, [], file)).toBe(text);
});
