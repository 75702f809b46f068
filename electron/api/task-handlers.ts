import type { taskMethods } from '../../shared/methods/tasks.ts';
import type { Core } from '../core.ts';
import type { Handlers } from './connection.ts';

export function taskHandlers({ tasks }: Core): Pick<Handlers, keyof typeof taskMethods> {
  return {
    'tasks.run': async (task, { cancelled }) => ({ value: await tasks.run(task, cancelled) }),
    'tasks.runAction': async (request, { cancelled }) => ({ value: await tasks.runAction(request, cancelled) }),
    'tasks.checkAction': ({ schema }) => tasks.checkSchema(schema),
  };
}
