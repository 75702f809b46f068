import type { ReactNode } from 'react';
import { isProposalTool } from '../../shared/receipts.ts';
import { type PartProps, useProfileForm } from '../profiles/parts/use-profile-form.ts';
import { Group, Ticks } from '../ui/choices.tsx';
import { Field, Form } from '../ui/form.tsx';
import { typedNames } from '../ui/typed-text.ts';

export function ReceiptTools({ profile }: PartProps): ReactNode {
  const declared = profile.http_tools.map(({ name }) => name).filter((name) => !isProposalTool(name));
  const known: string[] = [...declared, ...profile.tools.filter((tool) => /^(bash|edit|write)$/.test(tool))];
  const stored = {
    ticked: known.filter((name) => profile.receipt_tools.includes(name)),
    others: profile.receipt_tools.filter((name) => !known.includes(name)).join(', '),
  };
  const { values, set, save } = useProfileForm(profile, { receipt_tools: stored }, ({ receipt_tools }) => ({
    receipt_tools: [...new Set([...receipt_tools.ticked, ...typedNames(receipt_tools.others)])],
  }));
  const chosen = values.receipt_tools;
  return (
    <Form fields={['receipt_tools']} submitLabel="Save" onSubmit={save}>
      <Group
        label="Tools that give receipts"
        help="A receipt shows what a call really did, above the reply, whatever the model says. An applied proposal always gives one."
      >
        <Ticks all={known} chosen={chosen.ticked} onChange={(ticked) => set('receipt_tools', { ...chosen, ticked })} />
      </Group>
      <Field name="receipt_tools" label="Other receipt tools" help="Those of an extension or an MCP server, by name.">
        {(control) => (
          <input
            {...control}
            value={chosen.others}
            onChange={({ target }) => set('receipt_tools', { ...chosen, others: target.value })}
          />
        )}
      </Field>
    </Form>
  );
}
