import { pier } from '../pier.ts';

/** Conversations start in the quick prompt. */
export async function startConversation(profile?: string): Promise<void> {
  await (profile ? pier.call('quick.choose', { profile }) : pier.call('quick.open', {}));
  await pier.call('quick.show', {});
}
