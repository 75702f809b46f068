import type { ReactNode } from 'react';
import type { Preset } from '../../shared/gateway.ts';
import { DetailBody, DetailHeader } from '../manager/panes.tsx';
import { pier, useTopic } from '../pier.ts';
import { KeylessPreset } from '../sign-in/sign-in-offer.tsx';
import { useAnswer } from '../ui/use-answer.ts';
import { useEdits } from '../ui/use-edits.ts';
import { NewGatewayForm } from './new-gateway-form.tsx';
import { Offers } from './offers.tsx';
import { PresetField } from './preset-field.tsx';

export function NewGateway(): ReactNode {
  const presets = useAnswer(() => pier.call('gateways.presets', {})).value ?? [];
  const { values, set, reset } = useEdits<{ preset?: Preset }>('gateway preset', {});
  const { preset } = values;
  // With none, the page before this one has made the same offers.
  const hasGateways = Boolean(useTopic('gateways')?.length);
  return (
    <>
      <DetailHeader title="New gateway" />
      <DetailBody>
        <PresetField
          presets={presets.filter(({ endpoint, signIn, ambient }) => endpoint || signIn || ambient)}
          value={preset}
          onChange={(chosen) => set('preset', chosen)}
        />
        {(!preset || preset.endpoint) && <NewGatewayForm preset={preset} onAdded={reset} />}
        {preset && (preset.signIn || !preset.endpoint) && <KeylessPreset preset={preset} onAdded={reset} />}
        {hasGateways && !preset && (
          <div className="space-y-3 border-t border-line pt-5">
            <Offers />
          </div>
        )}
      </DetailBody>
    </>
  );
}
