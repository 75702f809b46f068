import { Compass, Network } from 'lucide-react';
import type { ReactNode } from 'react';
import type { ProfileView } from '../../shared/profile.ts';
import { AddGatewayButton } from '../gateways/add-gateway-button.tsx';
import { DetailBody, DetailHeader, ListDetail, StoredIn } from '../manager/panes.tsx';
import { startConversation } from '../manager/start-conversation.ts';
import { goTo, NEW, useTopic } from '../pier.ts';
import { Button } from '../ui/button.tsx';
import { EmptyState } from '../ui/empty-state.tsx';
import { ProblemCard } from '../ui/problem-card.tsx';
import { ProblemMark } from '../ui/problem-mark.tsx';
import { describeProfile } from './describe-profile.ts';
import { ProfileForm } from './profile-form.tsx';

function ProfileDetail({ profile }: { profile: ProfileView }): ReactNode {
  const start = (): void => void startConversation(profile.name);
  if (!profile.path) {
    return (
      <EmptyState
        icon={<Compass />}
        title="The Tour"
        text="A live turn with real pi and real tools in a scratch folder. Its replies are scripted, so it needs no account."
      >
        <Button look="primary" onClick={start}>
          Take the Tour
        </Button>
        <Button onClick={() => goTo({ section: 'profiles', id: NEW })}>Add a profile</Button>
      </EmptyState>
    );
  }
  return (
    <>
      <DetailHeader title={profile.name}>
        <Button onClick={start}>Use in quick prompt</Button>
      </DetailHeader>
      <DetailBody>
        {profile.problems.map((problem) => (
          <ProblemCard key={problem.message} problem={problem} here={problem.place?.section === 'profiles'} />
        ))}
        {profile.model && <ProfileForm key={profile.name} stored={profile} models={profile.models} />}
        <StoredIn path={profile.path} />
      </DetailBody>
    </>
  );
}

function NewProfile({ profiles }: { profiles: ProfileView[] }): ReactNode {
  const gateways = useTopic('gateways');
  if (!gateways) return null;
  // A gateway that no profile uses yet is most likely what this one is for.
  const isUsed = (id: string): number => Number(profiles.some(({ model }) => model.startsWith(`${id}/`)));
  const models = gateways
    .toSorted((a, b) => isUsed(a.id) - isUsed(b.id))
    .flatMap(({ id, models }) => models.map((model) => `${id}/${model.id}`));
  if (models.length === 0) {
    return (
      <EmptyState
        icon={<Network />}
        title="A profile needs a model"
        text="Models come from gateways, so add one of those first."
      >
        <AddGatewayButton />
      </EmptyState>
    );
  }
  return (
    <>
      <DetailHeader title="New profile" />
      <DetailBody>
        <ProfileForm models={models} />
      </DetailBody>
    </>
  );
}

export function ProfilesView({ id }: { id?: string }): ReactNode {
  const profiles = useTopic('profiles');
  const selected = id === NEW ? undefined : (profiles?.find(({ name }) => name === id) ?? profiles?.[0]);
  const rows = profiles?.map((profile) => ({
    id: profile.name,
    title: profile.name,
    detail: describeProfile(profile),
    mark: profile.problems.length > 0 && <ProblemMark />,
  }));
  return (
    <ListDetail section="profiles" rows={rows} selected={selected?.name} addLabel="New profile">
      {selected ? <ProfileDetail profile={selected} /> : <NewProfile profiles={profiles ?? []} />}
    </ListDetail>
  );
}
