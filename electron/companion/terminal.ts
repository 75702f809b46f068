// Where a pi in Pier's windows and a pi in a terminal meet.
import type { ExtensionAPI, ExtensionContext } from '@earendil-works/pi-coding-agent';
import { askPier } from './ask-pier.ts';
import { CHECK_IN_PATH, type CheckIn, type Clearance, TERMINAL_KEY } from './protocol.ts';
import { tell } from './tell.ts';

/** Says so when an extension wants what only pi's terminal UI can give. */
export function reportTerminalNeeds(pi: ExtensionAPI): void {
  const refuse = (ctx: ExtensionContext, wish: string): { cancel: true } => {
    ctx.ui.setStatus(TERMINAL_KEY, `An extension wants to ${wish}, which works only in pi’s terminal UI.`);
    return { cancel: true };
  };
  pi.on('session_start', (_event, ctx) => {
    // All extensions share this object, whose own `custom` returns at once without a word.
    if (ctx.mode === 'rpc') ctx.ui.custom = async () => void refuse(ctx, 'draw its own screen') as never;
  });
  // A conversation is one session file.
  pi.on('session_before_switch', (_event, ctx) => (ctx.mode === 'rpc' ? refuse(ctx, 'switch sessions') : undefined));
  pi.on('session_before_fork', (_event, ctx) => (ctx.mode === 'rpc' ? refuse(ctx, 'fork the session') : undefined));
}

/** Has Pier let go of each session file before this pi writes to it. */
export function claimSessions(pi: ExtensionAPI): void {
  const claim = async (sessionFile: string | undefined, ctx: ExtensionContext): Promise<boolean> => {
    const { refusal } = await askPier<Clearance>(CHECK_IN_PATH, { pid: process.pid, sessionFile } satisfies CheckIn);
    if (refusal) tell(ctx, refusal, 'error');
    return !refusal;
  };
  let isRefused = false;
  pi.on('session_before_switch', async ({ targetSessionFile }, ctx) =>
    targetSessionFile && !(await claim(targetSessionFile, ctx)) ? { cancel: true } : undefined,
  );
  pi.on('session_start', async (_event, ctx) => {
    isRefused = !(await claim(ctx.sessionManager.getSessionFile(), ctx));
    if (isRefused) ctx.shutdown();
  });
  // A one-shot pi does not heed the shutdown.
  pi.on('input', () => (isRefused ? { action: 'handled' } : undefined));
}
