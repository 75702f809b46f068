import { BadgeCheck } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Preset } from '../../shared/gateway.ts';
import { ensureProfile } from '../gateways/first-profile.ts';
import { goTo, pier } from '../pier.ts';
import { Form } from '../ui/form.tsx';
import { OfferCard } from '../ui/offer-card.tsx';
import { SignInButton } from './sign-in-dialog.tsx';

async function takeIntoUse(id: string): Promise<void> {
  const preferred = (await pier.call('gateways.presets', {})).find((preset) => preset.id === id)?.defaultModel;
  const models = (await pier.read('gateways')).find((gateway) => gateway.id === id)?.models ?? [];
  const model = models.find((candidate) => candidate.id === preferred) ?? models[0];
  if (model) await ensureProfile(id, model.id);
  goTo({ section: 'gateways', id });
}

export function SignInOffer({ only, onAdded }: { only?: Preset; onAdded?(): void }): ReactNode {
  return (
    <OfferCard
      icon={<BadgeCheck />}
      title={only?.signIn ?? 'A subscription'}
      text="Use a plan that you already pay for, through pi’s own sign-in."
      action={<SignInButton only={only?.id} onSignedIn={(id) => takeIntoUse(id).then(onAdded)} />}
    />
  );
}

/** The way to one of pi's providers without a key: its sign-in, or a cloud's SDK. */
export function KeylessPreset({ preset, onAdded }: { preset: Preset; onAdded(): void }): ReactNode {
  const { id } = preset;
  const finish = (): Promise<void> => takeIntoUse(id).then(onAdded);
  if (preset.signIn) return <SignInOffer only={preset} onAdded={onAdded} />;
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
