import { z } from 'zod';

/**
 * Who may call a method. Any program of the user can reach the socket, the agent's own shell included, so whatever
 * acts on another client's conversation is for windows only.
 */
type Access = 'anyone' | 'windows';

export interface Method<Schema extends z.ZodType, Result, Update> {
  access: Access;
  input: Schema;
  /** Carries types only. */
  output?: { result: Result; update: Update };
}

export function method<Result = void, Update = never>() {
  return <Schema extends z.ZodType>(access: Access, input: Schema): Method<Schema, Result, Update> => ({
    access,
    input,
  });
}

export const nothing = z.object({});
