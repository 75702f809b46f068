import { splitModel } from '../../shared/models.ts';
import { TOUR } from '../../shared/tour.ts';
import type { Profile } from '../profiles/profile-file.ts';
import { MODEL_LISTS } from './bundle.ts';
import { asStored, fieldsIn, textsIn } from './document-paths.ts';
import type { MergedGateway } from './gateway-merge.ts';
import type { Parts } from './plan.ts';
import type { TargetProfile } from './profile-merge.ts';
import type { Documents } from './sites.ts';

/** With the gateways' ids in Pier, and without the models that are not to be had. */
export function withKnownModels(
  profile: Documents['profile'],
  ids: Map<string, string>,
  hasModel: (model: string) => boolean,
  notes: string[],
): Documents['profile'] {
  const rename = (model: string): string => {
    const { gateway, id } = splitModel(model);
    return `${ids.get(gateway) ?? gateway}/${id}`;
  };
  const known = (field: string): string[] => textsIn(profile, field).map(rename).filter(hasModel);
  const [model] = known('model');
  if (profile.model && !model) notes.push(`Its default model, ${profile.model}, is not on offer by any gateway.`);
  const levels = Object.entries(fieldsIn(profile, 'thinking_levels')).map(
    ([name, level]) => [rename(name), level] as const,
  );
  return asStored({
    ...profile,
    model,
    ...Object.fromEntries(MODEL_LISTS.map((list) => [list, profile[list] && known(list)])),
    thinking_levels: profile.thinking_levels && Object.fromEntries(levels.filter(([name]) => hasModel(name))),
    gateways: profile.gateways && textsIn(profile, 'gateways').map((id) => ids.get(id) ?? id),
  });
}

export function currentModel({ profiles, settings }: Parts): string[] {
  const name = profiles.preferred(settings.read().value.profile);
  return name === TOUR ? [] : [profiles.view(name).model];
}

type Models = Pick<Profile, 'model' | (typeof MODEL_LISTS)[number]>;

export function usesGateway(profile: Models, gateway: string): boolean {
  const models = [profile.model, ...MODEL_LISTS.flatMap((list) => profile[list])];
  return models.some((model) => splitModel(model).gateway === gateway);
}

export function strandedProfiles({ profiles }: Parts, gateways: MergedGateway[], targets: TargetProfile[]): string[] {
  const gone = new Set(gateways.flatMap(({ review: { id, removed } }) => removed.map((model) => `${id}/${model}`)));
  const others =
    gone.size > 0 ? profiles.names().filter((name) => !targets.some((target) => target.name === name)) : [];
  return others
    .map((name) => profiles.view(name))
    .filter(({ model }) => gone.has(model))
    .map(({ name, model }) => `The profile “${name}” uses ${model}, which has gone. Choose another model for it.`);
}
