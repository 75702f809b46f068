import { Play, Plus, X } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { SavedAction } from '../../shared/tasks.ts';
import { ActionButton } from '../palette/action-button.tsx';
import { editProfile, type PartProps } from '../profiles/parts/use-profile-form.ts';
import { Button } from '../ui/button.tsx';
import { BOX, Group } from '../ui/choices.tsx';
import { FailureCard } from '../ui/failure-card.tsx';
import { useAttempt } from '../ui/use-attempt.ts';
import { TabForm } from '../ui/use-edits.ts';
import { ActionDialog } from './action-dialog.tsx';
import { RotationForm } from './rotation-form.tsx';
import { TryDialog } from './try-dialog.tsx';

const focus = (button: HTMLElement | null): void => button?.focus();

export function TasksPart({ profile }: PartProps): ReactNode {
  const { name, actions } = profile;
  /** `null` for a new one. */
  const [editing, setEditing] = useState<SavedAction | null>();
  const [trying, setTrying] = useState<SavedAction>();
  const [removed, setRemoved] = useState<{ action: SavedAction; index: number }>();
  const { problem, run } = useAttempt();

  const save = (list: SavedAction[]): Promise<unknown> => editProfile(name, { actions: list });
  const put = (action: SavedAction): Promise<unknown> =>
    save(editing ? actions.map((other) => (other.name === editing.name ? action : other)) : [...actions, action]);
  const remove = (action: SavedAction, index: number): void =>
    run(() => save(actions.toSpliced(index, 1)).then(() => setRemoved({ action, index })));
  const restore = (action: SavedAction, index: number): void =>
    run(() => save(actions.toSpliced(index, 0, action)).then(() => setRemoved(undefined)));

  return (
    <>
      <Group label="Actions">
        <p className="text-muted">
          An action runs from the tray on the clipboard’s text, and gives a result of a fixed shape.
        </p>
        <ul className={`${BOX} empty:hidden`}>
          {actions.map((action, index) => (
            <li key={action.name} className="flex items-center py-1.5 pr-1 pl-2.5">
              <div className="mr-2 min-w-0 flex-1">
                <p className="truncate font-medium">{action.name}</p>
                <p className="truncate text-xs text-muted">{action.prompt}</p>
              </div>
              <ActionButton
                look="quiet"
                action={`Try the action ${action.name}`}
                aria-label={`Try ${action.name}`}
                onClick={() => setTrying(action)}
              >
                <Play /> Try
              </ActionButton>
              <ActionButton
                look="quiet"
                action={`Edit the action ${action.name}`}
                aria-label={`Edit ${action.name}`}
                onClick={() => setEditing(action)}
              >
                Edit
              </ActionButton>
              <ActionButton
                look="quiet"
                action={`Remove the action ${action.name}`}
                aria-label={`Remove ${action.name}`}
                onClick={() => remove(action, index)}
              >
                <X />
              </ActionButton>
            </li>
          ))}
        </ul>
        {problem && <FailureCard problem={problem} />}
        <div className="flex items-center gap-2 pt-1">
          <ActionButton action="Add an action" onClick={() => setEditing(null)}>
            <Plus /> Add an action
          </ActionButton>
          {removed && (
            <>
              <p role="alert" className="ml-auto truncate text-muted">
                Removed “{removed.action.name}”.
              </p>
              <Button key={removed.action.name} ref={focus} onClick={() => restore(removed.action, removed.index)}>
                Undo
              </Button>
            </>
          )}
        </div>
      </Group>
      <hr className="border-line" />
      <RotationForm profile={profile} />
      {/* The part's unsaved changes are not these dialogs'. */}
      <TabForm value="">
        {editing !== undefined && (
          <ActionDialog
            stored={editing ?? undefined}
            taken={actions.map(({ name }) => name)}
            onSave={put}
            onClose={() => setEditing(undefined)}
          />
        )}
        {trying && <TryDialog profile={name} action={trying} onClose={() => setTrying(undefined)} />}
      </TabForm>
    </>
  );
}
