import type { ExtensionContext } from '@earendil-works/pi-coding-agent';

/** A one-shot pi shows no notifications. */
export function tell(ctx: ExtensionContext, text: string, level: 'warning' | 'error' = 'warning'): void {
  if (ctx.hasUI) ctx.ui.notify(text, level);
  else console.error(text);
}
