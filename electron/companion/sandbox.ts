import type { ExtensionAPI } from '@earendil-works/pi-coding-agent';

export async function applySandbox(_pi: ExtensionAPI): Promise<void> {}
