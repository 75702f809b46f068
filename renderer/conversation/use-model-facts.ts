import type { ModelRow } from '../../shared/gateway.ts';
import { splitModel } from '../../shared/models.ts';
import { useTopic } from '../pier.ts';

/** Nothing for a model that no gateway lists, such as the Tour's. */
export function useModelFacts(model: string): ModelRow | undefined {
  const { gateway, id } = splitModel(model);
  return useTopic('gateways')
    ?.find((candidate) => candidate.id === gateway)
    ?.models.find((candidate) => candidate.id === id);
}
