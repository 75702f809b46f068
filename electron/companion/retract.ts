import type { ExtensionCommandContext } from '@earendil-works/pi-coding-agent';

/** Takes the last prompt out of the model's context if nothing but errors followed it. It stays in the file, on a branch. */
export async function retract(ctx: ExtensionCommandContext): Promise<void> {
  const last = ctx.sessionManager.getBranch().findLast((entry) => {
    if (entry.type !== 'message' || entry.message.role === 'system') return false;
    return entry.message.role !== 'assistant' || entry.message.stopReason !== 'error';
  });
  if (last?.type === 'message' && last.message.role === 'user') await ctx.navigateTree(last.id);
}
