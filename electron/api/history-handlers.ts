import type { historyMethods } from '../../shared/methods/history.ts';
import type { Core } from '../core.ts';
import { HistoryDesk } from '../history/history-desk.ts';
import type { Handlers } from './connection.ts';
import type { Desktop } from './desktop.ts';

export function historyHandlers(core: Core, desktop: Desktop): Pick<Handlers, keyof typeof historyMethods> {
  const desk = new HistoryDesk(core);
  return {
    'history.list': ({ limit }) => desk.list(limit),
    'history.summary': ({ conversation }) => desk.summary(conversation),
    'history.search': ({ query }, { update, cancelled }) => desk.search(query, update, cancelled),
    'history.rename': ({ conversation, title }) => desk.choose(conversation, { title: title || undefined }),
    'history.pin': ({ conversation, isPinned }) => desk.choose(conversation, { pinned: isPinned || undefined }),
    'history.delete': ({ conversation }) => desk.delete(conversation),
    'history.fork': ({ conversation, message }) => desk.fork(conversation, message),
    'history.adopt': ({ conversation, profile }) => desk.adopt(conversation, profile),
    'history.tree': ({ conversation }) => desk.tree(conversation),
    'history.move': ({ conversation, entry }) => desk.move(conversation, entry),
    'history.export': ({ conversation, format }) =>
      desk.export(conversation, format, (name) => desktop.chooseSavePath(name)),
  };
}
