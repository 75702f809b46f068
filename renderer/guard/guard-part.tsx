import { type ReactNode, use } from 'react';
import { guardSchema } from '../../shared/guard.ts';
import { DEFAULT_GUARD, GUARDED_TOOLS } from '../../shared/guard-defaults.ts';
import { EXAMPLE_PERSONALITY } from '../../shared/personality.ts';
import { TOOLS } from '../../shared/profile.ts';
import { editProfile, type PartProps } from '../profiles/parts/use-profile-form.ts';
import { Group, Ticks } from '../ui/choices.tsx';
import { ExplainedTick } from '../ui/explained-tick.tsx';
import { Field, Form } from '../ui/form.tsx';
import { TextArea } from '../ui/text-area.tsx';
import { mistakeIn, typedLines, typedNames } from '../ui/typed-text.ts';
import { TabForm, useEdits } from '../ui/use-edits.ts';

/** Checked here, so that a mistake shows at its own field. */
function parseGuard(typed: Record<keyof typeof DEFAULT_GUARD, string>): typeof DEFAULT_GUARD {
  const roots = typedLines(typed.roots);
  const lists = { roots, endings: typedNames(typed.endings), extra_tools: typedNames(typed.extra_tools) };
  const { data, error } = guardSchema.safeParse(lists);
  if (data) return data;
  const [field, index] = (error.issues[0]?.path ?? []) as [keyof typeof lists, number];
  throw mistakeIn(field, `“${lists[field][index]}” ${error.issues[0]?.message}.`);
}

export function GuardPart({ profile }: PartProps): ReactNode {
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
    <Form fields={['roots', 'endings', 'extra_tools']} submitLabel="Save" onSubmit={save}>
      <ExplainedTick
        label="Guard this profile"
        help="It gets its own prompt, skills and tools, and nothing that pi would discover. No permission mode lifts this."
        isOn={values.isGuarded}
        onChange={(isOn) => set('isGuarded', isOn)}
      />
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
            help="The folders that it may use, one a line. A dot stands for the profile’s folder. Its skills can always be read."
          >
            {(control) => <TextArea {...control} {...bind('roots')} isCode placeholder="Only its skills" />}
          </Field>
          <div className="grid gap-3 grid-cols-2 narrow:grid-cols-1">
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
