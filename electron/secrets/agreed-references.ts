import { z } from 'zod';
import type { Home } from '../home/home.ts';
import { JsonFile } from '../home/json-file.ts';
import type { StoredValue } from './references.ts';

export type Reference = Extract<StoredValue, { kind: 'variables' | 'command' }>;

export const agreementSchema = z.object({ owner: z.string(), reference: z.string(), origin: z.string() });

export type Agreement = z.output<typeof agreementSchema>;

const schema = z.object({ agreed: z.array(agreementSchema).default([]) });

const among = (list: Agreement[], { owner, reference, origin }: Agreement): boolean =>
  list.some((entry) => entry.owner === owner && entry.reference === reference && entry.origin === origin);

/** Where the user has agreed that each variable, and each command's output, may be sent. */
export class AgreedReferences {
  readonly #file: JsonFile<z.output<typeof schema>>;

  constructor(home: Home) {
    this.#file = new JsonFile(home.references, schema);
  }

  /** A variable needs no agreement until its owner's origin changes. A command always does, since it runs. */
  standing(owner: string, { kind, text }: Reference, origin: string): 'agreed' | 'unused' | 'unagreed' {
    const { value, problem } = this.#file.read();
    const known = value.agreed.filter((entry) => entry.owner === owner && entry.reference === text);
    if (known.some((entry) => entry.origin === origin)) return 'agreed';
    return kind === 'variables' && known.length === 0 && !problem ? 'unused' : 'unagreed';
  }

  async agree(owner: string, reference: Reference, origin: string): Promise<void> {
    if (this.standing(owner, reference, origin) === 'agreed') return;
    await this.add([{ owner, reference: reference.text, origin }]);
  }

  has(agreement: Agreement): boolean {
    return among(this.#file.read().value.agreed, agreement);
  }

  async add(agreements: Agreement[]): Promise<void> {
    if (agreements.length > 0) await this.#file.update(({ agreed }) => ({ agreed: [...agreed, ...agreements] }));
  }

  async remove(agreements: Agreement[]): Promise<void> {
    if (!agreements.some((agreement) => this.has(agreement))) return;
    await this.#file.update(({ agreed }) => ({ agreed: agreed.filter((entry) => !among(agreements, entry)) }));
  }
}
