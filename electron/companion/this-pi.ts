import type { ExtensionContext } from '@earendil-works/pi-coding-agent';
import { TASK_VARIABLE } from '../tasks/protocol.ts';
import { ERRAND_VARIABLE } from './protocol.ts';

export function currentModel({ model }: ExtensionContext): string {
  return `${model?.provider}/${model?.id}`;
}

/** Whether it runs an errand, such as Check or Verify, that is no work of the user's, as a task is. */
export function isTrial(): boolean {
  return Boolean(process.env[ERRAND_VARIABLE]) && !process.env[TASK_VARIABLE];
}
