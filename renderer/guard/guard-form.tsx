import { type ReactNode, use } from 'react';
import { guardSchema } from '../../shared/guard.ts';
import { DEFAULT_GUARD, GUARDED_TOOLS } from '../../shared/guard-defaults.ts';
import { EXAMPLE_PERSONALITY } from '../../shared/personality.ts';
import { PierError } from '../../shared/problem.ts';
import { TOOLS } from '../../shared/profile.ts';
import { editProfile, type TabProps } from '../profiles/tabs/use-profile-form.ts';
import { Group, Tick, Ticks } from '../ui/choices.tsx';
import { Field, Form } from '../ui/form.tsx';
import { TabForm, useEdits } from '../ui/use-edits.ts';

const wordsOf = (text: string): string[] => text.split(/[\s,]+/).filter(Boolean);

/** Checked here, so that a mistake shows at its own field. */
function parseGuard(typed: Record<keyof typeof DEFAULT_GUARD, string>): typeof DEFAULT_GUARD {
  const roots = typed.roots.split('\n').filter((line) => line.trim());
  const lists = { roots, endings: wordsOf(typed.endings), extra_tools: wordsOf(typed.extra_tools) };
  const { data, error } = guardSchema.safeParse(lists);
  if (data) return data;
  const [field, index] = (error.issues[0]?.path ?? []) as [keyof typeof lists, number];
  const message = `“${lists[field][index]}” ${error.issues[0]?.message}.`;
  throw new PierError({ code: 'invalid', message, hint: 'Correct it or remove it.', field });
}

export function GuardForm({ profile }: TabProps): ReactNode {
  const { name, guard = DEFAULT_GUARD } = profile;
  const { values, set, bind, reset } = useEdits(use(TabForm), {
    isGuarded: Boolean(profile.guard),
    tools: profile.guard ? profile.tools : [...GUARDED_TOOLS],
    roots: guard.roots.join('\n'),
    endings: guard.endings.join(' '),
    extra_tools: guard.extra_tools.join(' '),
  });
  const save = async (): Promise<void> => {
    const base_prompt = profile.base_prompt.trim() ? undefined : EXAMPLE_PERSONALITY;
    const { isGuarded, tools } = values;
    await editProfile(
      name,
      isGuarded ? { guard: parseGuard(values), tools, base_prompt } : { guard: null, tools: profile.tools },
    );
    reset();
  };
  return (
    <Form fields={['roots', 'endings', 'extra_tools']} submitLabel="Save guard" onSubmit={save}>
      <Group
        label="Guard"
        help="It gets its own prompt, skills and tools, and nothing that pi would discover. No mode lifts this."
      >
        <Tick isOn={values.isGuarded} onChange={(isOn) => set('isGuarded', isOn)}>
          Guard this profile
        </Tick>
      </Group>
      {values.isGuarded && (
        <>
          <Group
            label="Allowed tools"
            help={
              values.tools.includes('bash') ? 'A shell can read outside the roots.' : 'Its HTTP tools are allowed too.'
            }
          >
            <Ticks all={TOOLS} chosen={values.tools} onChange={(chosen) => set('tools', chosen)} />
          </Group>
          <Field
            name="roots"
            label="Roots"
            help="One folder a line, where a dot is its folder under General. Its skills can always be read."
          >
            {({ className, ...control }) => (
              <textarea
                {...control}
                {...bind('roots')}
                spellCheck={false}
                placeholder="Only its skills"
                className={`${className} block field-sizing-content max-h-48 resize-none font-mono text-xs`}
              />
            )}
          </Field>
          <div className="grid grid-cols-2 gap-3">
            <Field name="endings" label="File endings" help="Left empty, any file in the roots.">
              {(control) => <input {...control} {...bind('endings')} spellCheck={false} placeholder="Any" />}
            </Field>
            <Field name="extra_tools" label="Other tools" help="Of its extensions and MCP servers.">
              {(control) => <input {...control} {...bind('extra_tools')} spellCheck={false} placeholder="None" />}
            </Field>
          </div>
        </>
      )}
    </Form>
  );
}
