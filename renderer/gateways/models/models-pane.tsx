import { Plus, RefreshCw } from 'lucide-react';
import { type KeyboardEvent, type ReactNode, useState } from 'react';
import type { GatewayView, ModelRow } from '../../../shared/gateway.ts';
import { describeRefresh } from '../../../shared/gateway-text.ts';
import { counted } from '../../../shared/text.ts';
import { ActionButton } from '../../palette/action-button.tsx';
import { pier } from '../../pier.ts';
import { CONTROL } from '../../ui/form.tsx';
import { ProblemCard } from '../../ui/problem-card.tsx';
import { search } from '../../ui/search.ts';
import { useAttempt } from '../../ui/use-attempt.ts';
import { useJob } from '../../ui/use-job.ts';
import { SearchProgress } from '../search-progress.tsx';
import { AddModelsDialog } from './add-models-dialog.tsx';
import { ModelDialog } from './model-dialog.tsx';
import { ModelsTable } from './models-table.tsx';

const STEPS: Record<string, number> = { ArrowDown: 1, ArrowUp: -1, PageDown: 10, PageUp: -10 };
/** In the search box these move the caret. */
const LEAPS: Record<string, number> = { Home: -Infinity, End: Infinity };

function matching(models: ModelRow[], query: string): ModelRow[] {
  const options = models.map((model) => ({ label: model.id, detail: model.name, model }));
  return search(options, query).map(({ model }) => model);
}

export function ModelsPane({ gateway }: { gateway: GatewayView }): ReactNode {
  const { id } = gateway;
  const isEditable = gateway.key !== 'pi';
  const [query, setQuery] = useState('');
  const [cursor, setCursor] = useState(0);
  const [opened, setOpened] = useState<string>();
  const [isAdding, setAdding] = useState(false);
  const [news, setNews] = useState('');
  const attempt = useAttempt();
  const refreshing = useJob<number>();

  const models = matching(gateway.models, query);
  const within = (index: number): number => Math.max(0, Math.min(index, models.length - 1));
  const active = within(cursor);
  const open = (index: number): void => {
    setCursor(index);
    if (isEditable) setOpened(models[index]?.id);
  };
  const onKeyDown = (event: KeyboardEvent): void => {
    const step = STEPS[event.key] ?? (event.target instanceof HTMLInputElement ? undefined : LEAPS[event.key]);
    if (event.nativeEvent.isComposing || (!step && event.key !== 'Enter')) return;
    event.preventDefault();
    if (step) setCursor(within(active + step));
    else open(active);
  };
  const refresh = async (): Promise<void> => {
    setNews('');
    const result = await refreshing.run((options) => pier.call('gateways.refresh', { id }, options));
    if (result) setNews(describeRefresh(result));
  };

  return (
    <div className="group flex min-h-0 short:min-h-44 flex-1 flex-col">
      <div className="flex shrink-0 items-center gap-1 pt-3 pr-3 pb-1 pl-6 narrow:pl-4 short:pt-1.5">
        <input
          type="search"
          aria-label="Search models"
          placeholder={`Search ${counted(gateway.models.length, 'model')}`}
          className={`${CONTROL} mr-auto max-w-72 py-0.75!`}
          value={query}
          onChange={({ target }) => {
            setQuery(target.value);
            setCursor(0);
          }}
          onKeyDown={onKeyDown}
        />
        {isEditable && (
          <>
            <ActionButton
              action="Refresh models"
              title="Refresh models"
              look="quiet"
              onClick={() => attempt.run(refresh)}
            >
              <RefreshCw /> <span className="narrow:sr-only">Refresh</span>
            </ActionButton>
            <ActionButton action="Add models" look="quiet" onClick={() => setAdding(true)}>
              <Plus /> Add models
            </ActionButton>
          </>
        )}
      </div>
      <div className="shrink-0 px-6 *:my-1.5">
        <SearchProgress search={refreshing} />
        {attempt.problem && <ProblemCard problem={attempt.problem} here />}
        {news && (
          <p role="status" className="text-muted">
            {news}
          </p>
        )}
      </div>
      {models.length > 0 ? (
        <ModelsTable models={models} active={active} onKeyDown={onKeyDown} onPress={open} />
      ) : (
        <p className="m-auto p-6 wrap-anywhere text-muted">
          {query
            ? `No model matches “${query}”.`
            : `This gateway has no models.${isEditable ? ' Refresh asks it for its list.' : ''}`}
        </p>
      )}
      {opened !== undefined && <ModelDialog gateway={gateway} model={opened} onClose={() => setOpened(undefined)} />}
      {isAdding && <AddModelsDialog gateway={gateway} onClose={() => setAdding(false)} />}
    </div>
  );
}
