import { stat } from 'node:fs/promises';
import type { ConversationSnapshot } from '../../shared/conversation.ts';
import type { PermissionMode } from '../../shared/permissions.ts';
import { PierError } from '../../shared/problem.ts';
import { EMPTY_TRANSCRIPT, reduceTranscript } from '../../shared/transcript.ts';
import type { Core } from '../core.ts';
import { readSession } from '../history/session-file.ts';

export interface StoredConversation extends ConversationSnapshot {
  updatedAt: number;
  /** The mode that the user chose for it, which outranks the profile's. */
  chosenMode?: PermissionMode;
}

export async function readConversation(
  { history, profiles }: Pick<Core, 'history' | 'profiles'>,
  id: string,
): Promise<StoredConversation> {
  const located = history.locate(id);
  const session = located && (await readSession(located.path));
  if (!located || !session?.cwd) {
    throw new PierError({
      code: 'not_found',
      message: `There is no conversation “${id}”.`,
      hint: '`pier list conversations` shows their ids.',
    });
  }
  const { profile, path, isFromTerminal } = located;
  const { model, permissions } = isFromTerminal ? EMPTY_TRANSCRIPT : profiles.view(profile);
  const transcript = reduceTranscript(
    { ...EMPTY_TRANSCRIPT, model: session.model ?? model, permissions },
    session.events,
  );
  const chosenMode = history.choices(profile, id).permissions;
  return { id, profile, cwd: session.cwd, transcript, chosenMode, updatedAt: Math.round((await stat(path)).mtimeMs) };
}
