import type {
  ExtensionAPI,
  ExtensionContext,
  ToolCallEvent,
  ToolCallEventResult,
} from '@earendil-works/pi-coding-agent';
import { describeCall, describeChange } from '../../shared/tool-text.ts';
import { isWithin } from '../platform/paths.ts';
import { absolutePath, locateTarget } from '../platform/real-path.ts';
import { wholeSkill } from '../platform/skill-folder.ts';
import { isOnStrangeServer } from '../platform/windows.ts';
import { askPier } from './ask-pier.ts';
import { GATE_PATH, type GateRequest, READING_TOOLS, type Verdict, WRITING_TOOLS } from './protocol.ts';

function locate(pi: ExtensionAPI, written: string, cwd: string): GateRequest['target'] {
  const commands = pi.getCommands();
  // Merely to look at such a path, Windows signs in to that server as the user.
  if (isOnStrangeServer(absolutePath(written, cwd), [cwd, ...commands.map(({ sourceInfo }) => sourceInfo.path)]))
    throw new Error('Pier lets file tools reach no file server but that of the working folder.');
  const target = locateTarget(written, cwd);
  const isInSkill = commands.some(({ source, sourceInfo: { path } }) => {
    const skill = wholeSkill(path);
    return source === 'skill' && isWithin(locateTarget(skill, cwd).path, target.path);
  });
  return { ...target, isInSkill };
}

function readOnlyIn(pi: ExtensionAPI, tool: string): string | undefined {
  const known = tool.startsWith('mcp__') ? pi.getAllTools().find(({ name }) => name === tool) : undefined;
  return known?.annotations?.readOnlyHint === true ? known.namespace?.name : undefined;
}

/** No comes first, so that an Enter which was meant for something else refuses. */
async function askInTerminal({ tool, input, target }: GateRequest, ctx: ExtensionContext): Promise<Verdict> {
  const call = { id: '', tool, input: target ? { ...input, path: target.path } : input };
  const { verb, subject } = describeCall(call);
  const question = [...describeChange(call).map(({ text }) => text), `${verb} ${subject}`].join('\n');
  const answer = await ctx.ui.select(question, ['Refuse', 'Allow'], { signal: ctx.signal });
  return answer === 'Allow' ? { allow: true } : { allow: false, reason: 'The user refused this call.' };
}

/**
 * Puts every tool call to Pier, which knows the mode and can ask the user. The companion adds what only it can know:
 * where a path leads from inside this process. pi blocks the call if this throws, so whatever fails, the answer is no.
 */
export async function gate(
  pi: ExtensionAPI,
  event: ToolCallEvent,
  ctx: ExtensionContext,
): Promise<ToolCallEventResult | undefined> {
  const tool = event.toolName;
  const input: Record<string, unknown> = event.input;
  const isFileTool = READING_TOOLS.includes(tool) || WRITING_TOOLS.includes(tool);
  const target = isFileTool ? locate(pi, String(input.path ?? '.'), ctx.cwd) : undefined;

  const question = { pid: process.pid, tool, input, target, readOnlyIn: readOnlyIn(pi, tool) };
  let verdict = await askPier<Verdict>(GATE_PATH, question, ctx.signal);
  if (!verdict.allow && verdict.mayAsk && ctx.mode === 'tui') verdict = await askInTerminal(question, ctx);
  if (verdict.allow !== true) return { block: true, reason: verdict.reason ?? 'Pier refused this call.' };
  // The tool must touch the very path that was judged, not pi's own reading of what the model wrote.
  if (target) input.path = target.path;
  return undefined;
}
