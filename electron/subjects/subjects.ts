import { hash } from 'node:crypto';
import { join } from 'node:path';
import { z } from 'zod';
import type { TurnResult } from '../../shared/conversation.ts';
import { nameSchema } from '../../shared/name.ts';
import type { Prompt } from '../../shared/prompt.ts';
import type { Rotation } from '../../shared/rotation.ts';
import { tokensOf } from '../../shared/usage.ts';
import type { Conversation } from '../conversations/conversation.ts';
import type { Foundation } from '../core.ts';
import { sessionFolder } from '../history/folders.ts';
import { FORMAT, readText, writeText } from '../home/files.ts';
import { parseDocument } from '../home/jsonc.ts';
import { whenAborted } from '../platform/async.ts';
import { validate } from '../platform/validate.ts';
import { handOffNote } from './hand-off.ts';
import { reachedLimit } from './rotation.ts';

const recordSchema = z.looseObject({
  conversation: nameSchema,
  startedAt: z.number(),
  turns: z.number(),
  tokens: z.number(),
  /** Kept until a model has answered the prompt that carries it. */
  note: z.string().optional(),
});

type SubjectRecord = z.output<typeof recordSchema>;

export interface Subject {
  profile: string;
  name: string;
  /** Tells it from others in place of its name, which is then only for the user. */
  key?: string;
  /** A real path. */
  cwd: string;
  limits: Rotation;
  /** Waits for a turn that the user is taking in its conversation. Without it, that is a conflict at once. */
  whenFree?(conversation: Conversation): Promise<void>;
}

/** Where a subject's next turn goes. */
export interface Visit {
  /** Left out, the turn starts a conversation and passes its id to `begin`. */
  conversation?: string;
  /** Attachments for the prompt: the hand-off note, if there is one. */
  files: Prompt['files'];
  /** For the user, on why an earlier conversation is not carried on. */
  notice?: string;
  begin(conversation: string): void;
}

interface Standing {
  kept?: SubjectRecord;
  reason?: string;
  note?: string;
}

/** Keeps one conversation for each name within a profile, and starts a fresh one when that is worn out. */
export class Subjects {
  readonly #parts: Pick<Foundation, 'home' | 'profiles' | 'conversations' | 'history' | 'log'>;
  /** By file, the end of the line of turns. */
  readonly #lines = new Map<string, Promise<unknown>>();

  constructor(parts: Foundation) {
    this.#parts = parts;
  }

  /** Runs a turn once the subject's earlier ones have ended. Nothing comes back if it was stopped while it waited. */
  async visit(
    subject: Subject,
    stopped: AbortSignal,
    turn: (visit: Visit) => Promise<TurnResult>,
  ): Promise<TurnResult | undefined> {
    const file = this.#fileOf(subject);
    const earlier = this.#lines.get(file);
    const own = Promise.race([earlier, whenAborted(stopped)]).then(() =>
      stopped.aborted ? undefined : this.#conduct(subject, file, turn),
    );
    const end: Promise<unknown> = Promise.allSettled([earlier, own]).then(
      () => this.#lines.get(file) === end && this.#lines.delete(file),
    );
    this.#lines.set(file, end);
    return own;
  }

  /** Among the sessions, so that it moves with the profile and lasts no longer than they do. */
  #fileOf({ profile, name, key = name }: Subject): string {
    const { home, profiles } = this.#parts;
    const digest = hash('sha256', key).slice(0, 32);
    return join(sessionFolder(home, profiles.get(profile)), '.subjects', `${digest}.json`);
  }

  async #conduct(subject: Subject, file: string, turn: (visit: Visit) => Promise<TurnResult>): Promise<TurnResult> {
    const { name } = subject;
    const { kept, reason, note } = await this.#standing(subject, file);
    const save = (record: SubjectRecord): Promise<void> =>
      writeText(file, JSON.stringify({ format: FORMAT, name, ...record }, null, 2)).catch(this.#parts.log);
    let record = kept;
    let begun: Promise<void> | undefined;

    const result = await turn({
      conversation: kept?.conversation,
      files: note ? [{ name: 'hand-off note', text: note }] : [],
      notice: reason && `A fresh conversation starts for “${name}”, because ${reason}.`,
      begin(conversation): void {
        record = { conversation, startedAt: Date.now(), turns: 0, tokens: 0, note };
        begun = save(record); // Now, so that it is found again even if Pier is killed in mid-turn.
      },
    });
    await begun;
    const tokens = tokensOf(result.usage);
    if (record && (result.status === 'completed' || tokens > 0))
      await save({ ...record, turns: record.turns + 1, tokens: record.tokens + tokens, note: undefined });
    return result;
  }

  async #standing({ profile, cwd, limits, whenFree }: Subject, file: string): Promise<Standing> {
    const { conversations, history } = this.#parts;
    const text = readText(file);
    if (text === undefined) return {};
    const record = validate(recordSchema, parseDocument(file, text), { path: file });
    if (!history.locate(record.conversation))
      return { reason: record.turns > 0 ? 'the earlier one is no longer stored' : undefined, note: record.note };

    const earlier = await conversations.get(record.conversation);
    if (earlier.profile !== profile) return {}; // The file was copied from another profile.
    await whenFree?.(earlier);
    const limit = reachedLimit(record, limits, Date.now());
    const reason = limit
      ? `the earlier one reached its limit of ${limit}`
      : earlier.cwd !== cwd && `the working folder is no longer ${earlier.cwd}`;
    if (!reason) return { kept: record };
    earlier.requireFree();
    return { reason, note: record.note ?? handOffNote(reason, earlier.transcript.items) };
  }
}
