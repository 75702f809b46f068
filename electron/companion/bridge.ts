import type { ExtensionAPI } from '@earendil-works/pi-coding-agent';

export async function offerBridges(_pi: ExtensionAPI): Promise<void> {}
