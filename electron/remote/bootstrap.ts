import { joinWords } from '../../shared/shell-words.ts';

/** The versions that `node -v` may print: `NODE_NEEDED` and later. */
const NEW_ENOUGH = 'v22.19.*|v22.[2-9][0-9].*|v2[3-9].*|v[3-9][0-9].*';

/** Version managers add themselves to the PATH only in an interactive shell. */
const USUAL_PLACES = [
  '"$(command -v node)"',
  '"$HOME"/.nvm/versions/node/*/bin/node',
  '"$HOME"/.local/share/fnm/node-versions/*/installation/bin/node',
  '"$HOME"/.local/share/mise/installs/node/*/bin/node',
  '"$HOME"/.asdf/installs/nodejs/*/bin/node',
  '"$HOME"/.volta/bin/node /opt/homebrew/bin/node /usr/local/bin/node',
].join(' ');

/** sshd starts no login shell for a command, so one is asked, in words that any shell takes. It may greet and part. */
const LOGIN_VARIABLES = `own=$PATH
login=$("\${SHELL:-sh}" -l -c 'sh -c "echo pier-begin; export -p; echo pier-end"' </dev/null 2>/dev/null)
case $login in *pier-begin*pier-end*) login=\${login#*pier-begin}; command eval "\${login%pier-end*}" 2>/dev/null;; esac
PATH=$PATH:$own`;

/** A shell reads ahead, so the relay is sent only once Node has said hello. */
function loader(bytes: number): string {
  return [
    'const input = process.stdin;',
    'input.on("readable", function load() {',
    `const source = input.read(${bytes});`,
    'if (source) input.off("readable", load), new Function("require", "exports", source)(require, {}); });',
    'console.log(); console.log(JSON.stringify({ type: "hello" }));',
  ].join(' ');
}

/**
 * Finds Node and becomes the relay. It goes to `sh` on its stdin, so the user's login shell, whichever it is, sees only
 * the word `sh`, and no process list shows anything of a launch.
 */
export function bootstrapScript(relayBytes: number, node: string | undefined): string {
  const chosen = node && (node.startsWith('~/') ? `"$HOME"${joinWords([node.slice(1)])}` : joinWords([node]));
  return `{
${LOGIN_VARIABLES}
export PATH
for node in ${chosen ?? USUAL_PLACES}; do
  version=$("$node" -v </dev/null 2>/dev/null) || continue
  case $version in ${NEW_ENOUGH}) exec "$node" -e ${joinWords([loader(relayBytes)])};; esac
  echo "$node is $version." >&2
done
echo; echo '{"type":"failed","reason":"node"}'
exit 1
}
`;
}
