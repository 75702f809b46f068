import type { ReactNode } from 'react';
import type { Inspection } from '../../../shared/launch.ts';
import type { ListedPart, ProfilePart } from '../../../shared/profile-parts.ts';
import { BudgetForm } from '../../budgets/budget-form.tsx';
import { GuardPart } from '../../guard/guard-part.tsx';
import { HostPart } from '../../remote/host-part.tsx';
import { SandboxPart } from '../../sandbox/sandbox-part.tsx';
import { TasksPart } from '../../tasks/tasks-part.tsx';
import { HttpToolsPart } from '../../tools/http-tools-part.tsx';
import { ArgumentsPart } from './arguments-part.tsx';
import { BuiltInToolsPart } from './built-in-tools-part.tsx';
import { ExtensionsPart } from './extensions-part.tsx';
import { GeneralPart } from './general-part.tsx';
import { InstructionsPart } from './instructions-part.tsx';
import { ModelsPart } from './models-part.tsx';
import { PreviewPart } from './preview-part.tsx';
import { ServersPart } from './servers-part.tsx';
import { SignInsPart } from './sign-ins-part.tsx';
import { TimeLimitPart } from './time-limit-part.tsx';
import type { PartProps } from './use-profile-form.ts';
import { VariablesPart } from './variables-part.tsx';

type Editor = (props: PartProps & { inspection: Inspection | undefined; onLaunchChanged(): void }) => ReactNode;

/** A tab that only lists its parts has none. */
export const EDITORS: Record<ListedPart, Editor> & Partial<Record<ProfilePart, Editor>> = {
  General: GeneralPart,
  Instructions: InstructionsPart,
  'Built-in tools': BuiltInToolsPart,
  'MCP servers': ServersPart,
  Extensions: ExtensionsPart,
  'HTTP tools': HttpToolsPart,
  Budget: BudgetForm,
  'Time limit': TimeLimitPart,
  Sandbox: SandboxPart,
  Guard: GuardPart,
  Models: ModelsPart,
  'Sign-ins': SignInsPart,
  Host: HostPart,
  Variables: VariablesPart,
  Arguments: ArgumentsPart,
  Tasks: TasksPart,
  'What will run': PreviewPart,
};
