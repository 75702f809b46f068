import type { gatewayMethods } from '../../shared/methods/gateways.ts';
import type { Core } from '../core.ts';
import type { Change } from '../gateways/gateway-edit.ts';
import { fieldsForm } from '../gateways/gateway-fields.ts';
import type { Handlers } from './connection.ts';

export function gatewayHandlers({ gateways, gatewayDesk }: Core): Pick<Handlers, keyof typeof gatewayMethods> {
  const { catalogue, editor, discoverer, references, shellKeys, view } = gatewayDesk;
  return {
    'gateways.presets': () => catalogue.presets,
    'gateways.discover': (endpoint, call) => discoverer.discover(endpoint, call),
    'gateways.save': async (draft) => {
      const saved = view(await editor.save(draft));
      const unresolved = (await references.list(saved.id)).flatMap(({ problem }) => problem ?? []);
      return { ...saved, problems: [...saved.problems, ...unresolved] };
    },
    'gateways.refresh': ({ id }, call) => discoverer.refresh(id, call),
    'gateways.remove': ({ id }) => editor.remove(id),

    'gateways.fields': ({ id, model }) => fieldsForm(gateways, catalogue, id, model),
    'gateways.setFields': async ({ id, model, changes }) => {
      await editor.patch(
        id,
        changes.map(({ path, value }): Change => [path, value]),
        model,
      );
    },
    'gateways.removeModels': ({ id, models }) => editor.trashModels(id, models),

    'gateways.references': ({ id }) => references.list(id),
    'gateways.allow': ({ id, fingerprint }) => references.allow(id, fingerprint),

    'gateways.shellKeys': () => shellKeys.list(),
    'gateways.addShellKey': ({ preset, copy }) => shellKeys.add(preset, copy),
    'gateways.localServers': (_nothing, { cancelled }) => discoverer.localServers(cancelled),
  };
}
