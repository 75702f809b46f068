import type { ExtensionAPI } from '@earendil-works/pi-coding-agent';

export async function offerHttpTools(_pi: ExtensionAPI): Promise<void> {}
