import { stat } from 'node:fs/promises';
import type { ConversationSnapshot } from '../../shared/conversation.ts';
import type { PermissionMode } from '../../shared/permissions.ts';
import { PierError } from '../../shared/problem.ts';
import { asTyped } from '../../shared/prompt.ts';
import { headline } from '../../shared/text.ts';
import { type Cursor, EMPTY_TRANSCRIPT, type Page } from '../../shared/transcript.ts';
import type { Core } from '../core.ts';
import type { History, Located } from '../history/history.ts';
import { mendHeader } from '../history/mend.ts';
import { readOpening, readPage } from '../history/session-file.ts';
import { scratchFolderOf } from '../remote/folders.ts';
import { replay } from '../rpc/replay.ts';

export interface StoredConversation extends ConversationSnapshot {
  title?: string;
  updatedAt: number;
  /** Of its file, in bytes, when it was read. */
  size: number;
  /** The mode that the user chose for it, which outranks the profile's. */
  chosenMode?: PermissionMode;
}

function noSuchConversation(id: string): PierError {
  return new PierError({
    code: 'not_found',
    message: `There is no conversation “${id}”.`,
    hint: '`pier list conversations` shows their ids.',
  });
}

function locate(history: History, id: string): Located {
  const located = history.locate(id);
  if (!located) throw noSuchConversation(id);
  return located;
}

/** With its last turns only. */
export async function readConversation(
  { home, history, profiles }: Pick<Core, 'home' | 'history' | 'profiles'>,
  id: string,
): Promise<StoredConversation> {
  const { profile, path, isFromTerminal } = locate(history, id);
  if (!isFromTerminal) await mendHeader(path, scratchFolderOf(home, profiles.view(profile)));
  const { size, mtimeMs } = await stat(path); // First, so that whatever is appended meanwhile counts as unread.
  const [opening, { entries, earlier }] = await Promise.all([readOpening(path), readPage(path)]);
  if (!opening) throw noSuchConversation(id);
  const { model, permissions } = isFromTerminal ? EMPTY_TRANSCRIPT : profiles.view(profile);
  const replayed = replay(entries);
  return {
    id,
    profile,
    cwd: opening.cwd,
    title: headline(asTyped(opening.prompt).text),
    transcript: { ...replayed, model: replayed.model || model, permissions, earlier },
    chosenMode: isFromTerminal ? undefined : history.choices(profile, id).permissions,
    updatedAt: Math.round(mtimeMs),
    size,
  };
}

export async function readEarlier(history: History, id: string, before: Cursor): Promise<Page> {
  const { entries, earlier } = await readPage(locate(history, id).path, before);
  return { items: replay(entries).items, earlier };
}
