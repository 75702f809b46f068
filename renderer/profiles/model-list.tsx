import { ArrowUp, X } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { Button } from '../ui/button.tsx';
import { LIST } from '../ui/choices.tsx';
import { Field } from '../ui/form.tsx';
import { ModelBox } from './model-box.tsx';

interface Props {
  /** Its name in the contract. */
  name: string;
  label: string;
  help: string;
  /** Those that the profile may use. */
  models: string[];
  value: string[];
  onChange(value: string[]): void;
}

/** Models in an order that matters. */
export function ModelList({ models, value, onChange, ...field }: Props): ReactNode {
  const [typed, setTyped] = useState('');
  const without = (model: string): string[] => value.filter((other) => other !== model);
  const add = (model: string): void => {
    setTyped('');
    onChange([...value, model]);
  };
  return (
    <Field {...field}>
      {(control) => (
        <>
          <ol className={LIST}>
            {value.map((model, index) => (
              <li key={model} className="flex items-center py-0.5 pr-1 pl-2.5">
                <span className="w-5 shrink-0 text-muted tabular-nums">{index + 1}</span>
                <span className="mr-auto truncate">{model}</span>
                {!models.includes(model) && <span className="px-2 text-xs text-warn">Not available</span>}
                {/* Not `disabled`, which would drop the focus as the model reaches the top. */}
                <Button
                  look="quiet"
                  className="aria-disabled:opacity-30"
                  aria-label={`Move ${model} up`}
                  aria-disabled={index === 0}
                  onClick={() => onChange(without(model).toSpliced(Math.max(index - 1, 0), 0, model))}
                >
                  <ArrowUp />
                </Button>
                <Button look="quiet" aria-label={`Remove ${model}`} onClick={() => onChange(without(model))}>
                  <X />
                </Button>
              </li>
            ))}
          </ol>
          <ModelBox
            {...control}
            placeholder="Add a model"
            models={models.filter((model) => !value.includes(model))}
            value={typed}
            onChange={setTyped}
            onChoose={add}
          />
        </>
      )}
    </Field>
  );
}
