import { Server } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { Discovery, LocalServer } from '../../shared/gateway.ts';
import { counted } from '../../shared/text.ts';
import { pier, useTopic } from '../pier.ts';
import { Button } from '../ui/button.tsx';
import { OFFER_ROW, OfferCard } from '../ui/offer-card.tsx';
import { useAttempt } from '../ui/use-attempt.ts';
import { useJob } from '../ui/use-job.ts';
import { ensureProfile } from './first-profile.ts';

function describe({ found, problem }: LocalServer): string {
  if (found) return counted(found.models.length, 'model');
  if (!problem) return 'Not running';
  return problem.code === 'key' ? 'Needs a key: add it by its URL' : 'No models yet';
}

/** Looks only when asked to. */
export function LocalServers({ onDone }: { onDone(): void }): ReactNode {
  const [servers, setServers] = useState<LocalServer[]>();
  const added = useTopic('gateways')?.map(({ baseUrl }) => baseUrl) ?? [];
  const { problem, run } = useAttempt();
  const search = useJob<number>();
  const isLooking = search.isRunning;

  const look = async (): Promise<void> =>
    setServers(await search.run(({ signal }) => pier.call('gateways.localServers', {}, { signal })));
  const add = async (found: Discovery): Promise<void> => {
    await pier.call('gateways.save', { ...found, mode: 'add' });
    await ensureProfile(found.id, found.defaultModel);
    onDone();
  };

  return (
    <OfferCard
      icon={<Server />}
      title="Local servers"
      text={isLooking ? 'Looking…' : 'Ollama, LM Studio, llama.cpp or vLLM on this machine.'}
      problem={problem}
      action={
        <Button onClick={() => (isLooking ? search.cancel() : run(look))}>
          {isLooking ? 'Cancel' : servers ? 'Look again' : 'Look'}
        </Button>
      }
    >
      <ul aria-live="polite">
        {servers?.map((server) => {
          const { name, baseUrl, found } = server;
          const isAdded = found && added.includes(found.baseUrl);
          return (
            <li key={name} className={`${OFFER_ROW} pl-9.5`}>
              <span className={`w-18 shrink-0 ${found ? 'font-medium' : 'text-muted'}`}>{name}</span>
              <span className="mr-auto truncate text-xs text-muted">{URL.parse(baseUrl)?.host}</span>
              <span className="text-xs text-muted">{isAdded ? 'Added' : describe(server)}</span>
              {found && !isAdded && (
                <Button className="h-6!" aria-label={`Add ${name}`} onClick={() => run(() => add(found))}>
                  Add
                </Button>
              )}
            </li>
          );
        })}
      </ul>
    </OfferCard>
  );
}
