import type { ExtensionAPI } from '@earendil-works/pi-coding-agent';

export async function offerTaskTool(_pi: ExtensionAPI): Promise<void> {}
