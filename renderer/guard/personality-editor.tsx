import { TriangleAlert } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import {
  emptySections,
  joinSections,
  PERSONALITY_SECTIONS,
  piDocsPathIn,
  splitSections,
} from '../../shared/personality.ts';
import { ActionButton } from '../palette/action-button.tsx';
import { type PartProps, useProfileForm } from '../profiles/parts/use-profile-form.ts';
import { Field, Form } from '../ui/form.tsx';
import { TextArea } from '../ui/text-area.tsx';

interface ProseProps {
  name: string;
  label: string;
  help: string;
  value: string;
  /** What it lacks. */
  lack?: string | false;
  onChange(value: string): void;
}

function Prose({ value, lack, onChange, ...field }: ProseProps): ReactNode {
  const docs = piDocsPathIn(value);
  const flag = docs ? `${docs} is in pi’s own docs, where injected text could send the agent.` : lack;
  return (
    <Field {...field}>
      {(control) => (
        <>
          <TextArea {...control} value={value} onChange={({ target }) => onChange(target.value)} />
          {flag && (
            <p role="status" className="flex gap-1.5 text-xs wrap-anywhere text-warn">
              <TriangleAlert className="mt-px" /> {flag}
            </p>
          )}
        </>
      )}
    </Field>
  );
}

/** A guarded profile's instructions. A prompt that does not fit the sections is edited whole, as it was written. */
export function PersonalityEditor({ profile }: PartProps): ReactNode {
  const { instructions, base_prompt } = profile;
  const { values, set, save } = useProfileForm(profile, { instructions, base_prompt }, (form) => form);
  // What is typed keeps its layout, or a line such as "## Tools" would take the box away in mid-word.
  const [typed, setTyped] = useState<{ text: string; bodies: string[]; fits: boolean }>();
  const { bodies, fits } = typed?.text === values.base_prompt ? typed : splitSections(values.base_prompt);
  const change = (text: string, sections?: string[]): void => {
    setTyped({ text, bodies: sections ?? splitSections(text).bodies, fits: Boolean(sections) });
    set('base_prompt', text);
  };
  const arrange = (sections: string[]): void => change(joinSections(sections), sections);
  const empty = emptySections(values.base_prompt);
  return (
    <Form fields={['instructions']} submitLabel="Save" onSubmit={save}>
      {fits ? (
        PERSONALITY_SECTIONS.map(({ title, help }, index) => (
          <Prose
            key={title}
            name={title}
            label={title}
            help={help}
            value={bodies[index] ?? ''}
            lack={empty.includes(title) && 'This section is empty.'}
            onChange={(body) => arrange(bodies.with(index, body))}
          />
        ))
      ) : (
        <>
          <Prose
            name="personality"
            label="Personality"
            help="It is not in the six sections, so it is shown whole. Arranging it keeps every word."
            value={values.base_prompt}
            lack={empty.length > 0 && `It has nothing under: ${empty.join(', ')}.`}
            onChange={change}
          />
          <ActionButton action="Arrange the personality in sections" onClick={() => arrange(bodies)}>
            Arrange in sections
          </ActionButton>
        </>
      )}
      <hr className="border-line" />
      <Prose
        name="instructions"
        label="Standing duties"
        help="What it is responsible for in every conversation. They follow the personality in its prompt."
        value={values.instructions}
        onChange={(text) => set('instructions', text)}
      />
    </Form>
  );
}
