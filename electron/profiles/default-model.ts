import { PierError } from '../../shared/problem.ts';
import type { GatewayStore } from '../gateways/gateway-store.ts';
import type { Errands } from '../launch/errands.ts';
import { usableModels } from './models.ts';
import type { Profile } from './profile-file.ts';

/** The model that pi itself would start on. pi also knows models that no gateway lists, and then the first one serves. */
export async function askDefaultModel(errands: Errands, gateways: GatewayStore, profile: Profile): Promise<string> {
  const usable = usableModels(gateways, profile);
  const [first] = usable;
  if (!first) {
    throw new PierError({
      code: 'model',
      message: 'A profile needs a model, and no gateway offers one yet.',
      hint: 'Add a gateway first.',
      place: { section: 'gateways' },
    });
  }
  const chosen = usable.length > 1 ? await errands.run({ profile }, (agent) => agent.currentModel()) : first;
  return usable.includes(chosen) ? chosen : first;
}
