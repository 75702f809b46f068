import { type ReactNode, use } from 'react';
import { BudgetForm } from '../budgets/budget-form.tsx';
import type { TabProps } from '../profiles/tabs/use-profile-form.ts';
import { SandboxFields } from '../sandbox/sandbox-fields.tsx';
import { TabForm, useUnsavedTabs } from '../ui/use-edits.ts';
import { GuardForm } from './guard-form.tsx';
import { VerifyPanel } from './verify-panel.tsx';

export function GuardTab({ profile }: TabProps): ReactNode {
  const unsaved = useUnsavedTabs()({ section: 'profiles', id: profile.name });
  return (
    <>
      <TabForm value={`${use(TabForm)}/budget`}>
        <BudgetForm profile={profile} />
      </TabForm>
      <hr className="border-line" />
      <VerifyPanel name={profile.name} isUnsaved={unsaved.length > 0} />
      <hr className="border-line" />
      {/* A form of its own, so that saving it leaves what is typed into the sandbox's. */}
      <TabForm value={`${use(TabForm)}/guard`}>
        <GuardForm profile={profile} />
      </TabForm>
      <hr className="border-line" />
      <SandboxFields profile={profile} />
    </>
  );
}
