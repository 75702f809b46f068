import { hash } from 'node:crypto';
import { TOOLS } from '../../shared/profile.ts';

/** What every provider accepts. */
const MAX_LENGTH = 64;

/** pi's own, which the gate knows by name even when they are switched off. */
const PIS_OWN = new RegExp(`^((${TOOLS.join('|')}|powershell|codemode|tool_search)$|mcp__)`);

/** Gemini also wants a letter or an underscore first. */
function valid(name: string): string {
  return name.replace(/[^\w-]/g, '_').replace(/^(?![A-Za-z_])/, '_');
}

/**
 * Gives out names for the tools of a profile's bridged servers. Where it has several, each name starts with its
 * server's, so that none depends on which others are up.
 */
export class ToolNames {
  readonly #isAlone: boolean;
  readonly #taken: Set<string>;

  constructor(servers: string[], taken: string[]) {
    this.#isAlone = servers.length === 1;
    this.#taken = new Set(taken);
  }

  /** By the server's own name for each. The order in which it lists them makes no difference. */
  claimAll(server: string, tools: string[]): Map<string, string> {
    const isAltered = (tool: string): number => Number(valid(tool) !== tool);
    const inTurn = [...new Set(tools)].sort().sort((a, b) => isAltered(a) - isAltered(b));
    return new Map(inTurn.map((tool) => [tool, this.claim(server, tool)]));
  }

  claim(server: string, tool: string): string {
    const plain = valid(tool);
    const prefixed = plain.startsWith(`${valid(server)}_`) ? plain : valid(`${server}_${tool}`);
    const digest = hash('sha256', `${server}/${tool}`).slice(0, 8);
    const hashed = `${prefixed.replace(/^mcp_+/, 'mcp_').slice(0, MAX_LENGTH - 9)}_${digest}`;
    const isFree = (name: string): boolean =>
      name.length <= MAX_LENGTH && !PIS_OWN.test(name) && !this.#taken.has(name);
    const name = [...(this.#isAlone ? [plain] : []), prefixed].find(isFree) ?? hashed;
    this.#taken.add(name);
    return name;
  }
}
