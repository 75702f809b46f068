import { KeyRound } from 'lucide-react';
import { type ReactNode, useId, useState } from 'react';
import { counted } from '../../shared/text.ts';
import { pier, useTopic } from '../pier.ts';
import { Button } from '../ui/button.tsx';
import { OFFER_ROW, OfferCard } from '../ui/offer-card.tsx';
import { useAnswer } from '../ui/use-answer.ts';
import { useAttempt } from '../ui/use-attempt.ts';
import { ensureProfile } from './first-profile.ts';

const WAYS = [
  { copies: true, label: 'Copy to the keychain' },
  { copies: false, label: 'Keep reading the variable' },
];

/** Shows nothing where the shell has no provider's key. */
export function ShellKeys({ onDone }: { onDone(): void }): ReactNode {
  const version = `${useTopic('withheld')} ${useTopic('gateways')?.length}`;
  const keys = useAnswer(() => pier.call('gateways.shellKeys', {}), version).value ?? [];
  const hasKeychain = useTopic('status')?.keychain !== 'unavailable';
  const [ticks, setTicks] = useState<Record<string, boolean>>({});
  const [wish, setWish] = useState<boolean>();
  const { problem, isBusy, run } = useAttempt();
  const group = useId();
  if (keys.length === 0) return null;

  const copy = wish ?? hasKeychain;
  // Where providers share a variable, the key is for one of them, and must not go to the other unasked.
  const chosen = keys.filter(
    (key) => ticks[key.preset] ?? keys.find(({ variable }) => variable === key.variable) === key,
  );
  const add = async (): Promise<void> => {
    for (const { preset } of chosen) {
      const { id, defaultModel } = await pier.call('gateways.addShellKey', { preset, copy });
      await ensureProfile(id, defaultModel);
    }
    onDone();
  };

  return (
    <OfferCard
      icon={<KeyRound />}
      title="Keys in your shell"
      text="Each becomes a gateway with pi’s models for it."
      problem={problem}
      action={
        <Button disabled={chosen.length === 0} aria-busy={isBusy} onClick={() => run(add)}>
          Add {counted(chosen.length, 'gateway')}
        </Button>
      }
    >
      {keys.map((key) => (
        <label key={key.preset} className={OFFER_ROW} title={`Sent only to ${key.host}`}>
          <input
            type="checkbox"
            className="size-3.5 accent-accent"
            checked={chosen.includes(key)}
            onChange={({ target }) => setTicks({ ...ticks, [key.preset]: target.checked })}
          />
          <span className="mr-auto truncate">{key.name}</span>
          <code className="text-xs text-muted">{key.variable}</code>
        </label>
      ))}
      <div role="radiogroup" aria-label="Where the keys are kept" className={`${OFFER_ROW} gap-5! text-muted`}>
        {WAYS.map(({ copies, label }) => (
          <label key={label} className="flex items-center gap-2.5">
            <input
              type="radio"
              name={group}
              className="size-3.5 accent-accent"
              checked={copy === copies}
              onChange={() => setWish(copies)}
            />
            {label}
          </label>
        ))}
      </div>
    </OfferCard>
  );
}
