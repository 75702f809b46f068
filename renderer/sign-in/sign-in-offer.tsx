import { BadgeCheck } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Preset } from '../../shared/gateway.ts';
import { ensureProfile } from '../gateways/first-profile.ts';
import { OfferCard } from '../gateways/offer-card.tsx';
import { goTo, pier } from '../pier.ts';
import { Form } from '../ui/form.tsx';
import { SignInButton } from './sign-in-dialog.tsx';

async function takeIntoUse(id: string): Promise<void> {
  const preferred = (await pier.call('gateways.presets', {})).find((preset) => preset.id === id)?.defaultModel;
  const models = (await pier.read('gateways')).find((gateway) => gateway.id === id)?.models ?? [];
  const model = models.find((candidate) => candidate.id === preferred) ?? models[0];
  if (model) await ensureProfile(id, model.id);
  goTo({ section: 'gateways', id });
}

export function SignInOffer(): ReactNode {
  return (
    <OfferCard
      icon={<BadgeCheck />}
      title="A subscription"
      text="Use a plan that you already pay for, through pi’s own sign-in."
      problem={undefined}
      action={<SignInButton onSignedIn={takeIntoUse} />}
    />
  );
}

/** For a provider of pi's that takes no key: it has a sign-in, or uses a cloud's SDK. */
export function KeylessPreset({ preset: { id, signIn }, onAdded }: { preset: Preset; onAdded(): void }): ReactNode {
  const finish = (): Promise<void> => takeIntoUse(id).then(onAdded);
  if (signIn) return <SignInButton only={id} onSignedIn={finish} />;
  return (
    <Form
      fields={[]}
      submitLabel="Add gateway"
      onSubmit={() => pier.call('signIns.start', { provider: id }).then(finish)}
    >
      <p className="text-muted">
        pi uses the account that the cloud’s own tools are signed in to, and that your shell’s variables name. Pier
        keeps no key for it.
      </p>
    </Form>
  );
}
