import type { ExtensionAPI } from '@earendil-works/pi-coding-agent';

export async function applyGuard(_pi: ExtensionAPI): Promise<void> {}
