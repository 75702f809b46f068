import type { z } from 'zod';
import { type Problem, problemOf } from '../../shared/problem.ts';
import { Serial } from '../platform/async.ts';
import { Signal } from '../platform/signal.ts';
import { validate } from '../platform/validate.ts';
import { ParsedFiles, readText, writeText } from './files.ts';
import { EMPTY_DOCUMENT, editDocument, parseDocument } from './jsonc.ts';

interface Content<T> {
  value: T;
  problem?: Problem;
}

/** A small file of Pier's own. While it is missing or broken its defaults apply, and a broken one is never overwritten. */
export class JsonFile<T extends object> {
  readonly changed = new Signal();
  readonly #path: string;
  readonly #schema: z.ZodType<T>;
  readonly #files = new ParsedFiles<Content<T>>();
  readonly #writes = new Serial();

  constructor(path: string, schema: z.ZodType<T>) {
    this.#path = path;
    this.#schema = schema;
  }

  read(): Content<T> {
    return this.#files.read(this.#path, () => this.#parse()) ?? { value: this.#schema.parse({}) };
  }

  update(change: (current: T) => Partial<T>): Promise<void> {
    return this.#writes.run(async () => {
      const text = readText(this.#path) ?? EMPTY_DOCUMENT;
      parseDocument(this.#path, text);
      const changes = Object.entries(change(this.read().value));
      await writeText(
        this.#path,
        editDocument(
          text,
          changes.map(([field, value]) => [[field], value]),
        ),
      );
      this.changed.emit();
    });
  }

  #parse(): Content<T> {
    try {
      const document = parseDocument(this.#path, readText(this.#path) ?? EMPTY_DOCUMENT);
      return { value: validate(this.#schema, document, { path: this.#path }) };
    } catch (error) {
      return { value: this.#schema.parse({}), problem: problemOf(error) };
    }
  }
}
