import type { ModelFacts } from '../../shared/models.ts';

export interface BuiltInModel extends ModelFacts {
  api: string;
  baseUrl: string;
  compat?: Record<string, unknown>;
}

export interface BuiltInProvider {
  id: string;
  name: string;
  baseUrl?: string;
  signIn?: string;
  defaultModel?: string;
  /** Where pi looks for its key, in pi's order. */
  keyVariables: string[];
  /** Where the key goes, if not where its API kind puts it. */
  bearerHeader?: string;
  models: BuiltInModel[];
}

/** What the build reads from pi's package. */
export interface CatalogueFile {
  providers: BuiltInProvider[];
  /** By API kind. */
  compatFields: Record<string, string[]>;
}
