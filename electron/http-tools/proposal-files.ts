import { hash } from 'node:crypto';
import { readFile, rm } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { z } from 'zod';
import { PierError } from '../../shared/problem.ts';
import { FORMAT, listFolder, refuseNewerFormat, writeText } from '../home/files.ts';
import { tryParseObject } from '../platform/json.ts';
import { validate } from '../platform/validate.ts';

const READS_AT_ONCE = 32;

/** All that is shown of a proposal, and all that applying it sends apart from secrets. */
const termsSchema = z.object({
  tool: z.string(),
  input: z.record(z.string(), z.unknown()),
  target: z.string(),
  summary: z.string().optional(),
  plan: z.unknown().optional(),
  url: z.url(),
  headers: z.record(z.string(), z.string()),
});

const proposalSchema = z.object({
  id: z.uuid(),
  profile: z.string(),
  /** The one that made it, if Pier followed that, and then its forks. */
  conversations: z.array(z.string()),
  at: z.number(),
  terms: termsSchema,
  state: z.enum(['waiting', 'applying', 'applied', 'rejected', 'failed', 'unknown']),
  /** What the backend answered when it was applied. */
  answer: z.string().optional(),
  /** What went wrong. */
  fault: z.string().optional(),
});

export type Proposal = z.output<typeof proposalSchema>;

export function digestOf({ id, terms }: Proposal): string {
  return hash('sha256', JSON.stringify([id, termsSchema.parse(terms)]));
}

/** One file for each proposal, apart from any session, so that a copy of a conversation is no copy of its proposals. */
export class ProposalFiles {
  readonly #folder: string;

  constructor(folder: string) {
    this.#folder = folder;
  }

  async read(id: string): Promise<Proposal> {
    const path = this.#pathOf(id);
    const text = await readFile(path, 'utf8').catch(() => {
      const message = 'Pier has no record of this proposal, so it cannot be applied.';
      throw new PierError({ code: 'not_found', message, hint: 'If it is still wanted, ask for it again.' });
    });
    const document = tryParseObject(text) ?? {};
    refuseNewerFormat(path, document.format);
    return { ...validate(proposalSchema, document, { path }), id };
  }

  /** Less any that cannot be read. */
  async *all(): AsyncGenerator<Proposal> {
    const ids = listFolder(this.#folder).flatMap((file) => (file.endsWith('.json') ? basename(file, '.json') : []));
    while (ids.length > 0) {
      const reads = await Promise.allSettled(ids.splice(0, READS_AT_ONCE).map((id) => this.read(id)));
      for (const read of reads) if (read.status === 'fulfilled') yield read.value;
    }
  }

  /** On disk when it resolves. */
  write(proposal: Proposal): Promise<void> {
    return writeText(this.#pathOf(proposal.id), `${JSON.stringify({ format: FORMAT, ...proposal }, null, 2)}\n`);
  }

  remove(id: string): Promise<void> {
    return rm(this.#pathOf(id), { force: true });
  }

  #pathOf(id: string): string {
    return join(this.#folder, `${id}.json`);
  }
}
