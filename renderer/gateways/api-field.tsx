import type { ReactNode } from 'react';
import { API_KINDS, type ApiKind } from '../../shared/models.ts';
import { Field } from '../ui/form.tsx';

export const API_LABELS: Record<ApiKind, string> = {
  'openai-completions': 'OpenAI chat completions',
  'openai-responses': 'OpenAI responses',
  'anthropic-messages': 'Anthropic messages',
  'google-generative-ai': 'Google Generative AI',
  'azure-openai-responses': 'Azure OpenAI responses',
  'pi-messages': 'pi messages',
  'mistral-conversations': 'Mistral chat',
};

interface Props {
  value: ApiKind | undefined;
  onChange(value: ApiKind | undefined): void;
  isOptional?: boolean;
}

export function ApiField({ value, onChange, isOptional }: Props): ReactNode {
  return (
    <Field name="api" label="API kind">
      {(control) => (
        <select
          {...control}
          value={value ?? ''}
          onChange={({ target }) => onChange((target.value as ApiKind) || undefined)}
        >
          {isOptional && <option value="">Work it out</option>}
          {API_KINDS.map((api) => (
            <option key={api} value={api}>
              {API_LABELS[api]}
            </option>
          ))}
        </select>
      )}
    </Field>
  );
}
