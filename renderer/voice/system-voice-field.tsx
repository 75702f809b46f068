import type { ComponentProps, ReactNode } from 'react';
import { Field } from '../ui/form.tsx';
import { ProblemCard } from '../ui/problem-card.tsx';
import { useAnswer } from '../ui/use-answer.ts';
import { systemVoices } from './voices.ts';

export function SystemVoiceField(bound: Pick<ComponentProps<'select'>, 'value' | 'onChange'>): ReactNode {
  const { value: voices = [], problem } = useAnswer(systemVoices);
  if (problem) return <ProblemCard problem={problem} here />;
  // espeak-ng lists every language again for each of a hundred variants, as “language+variant”.
  const names = new Set(voices.map(({ name }) => name).filter((name) => !name.includes('+') || name === bound.value));
  return (
    <Field name="systemVoice" label="System voice">
      {(control) => (
        <select {...control} {...bound}>
          <option value="">The default</option>
          {[...names].map((name) => (
            <option key={name}>{name}</option>
          ))}
        </select>
      )}
    </Field>
  );
}
