import { Copy, Pencil, Share } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { counted } from '../../shared/text.ts';
import { ActionButton } from '../palette/action-button.tsx';
import { goTo, pier } from '../pier.ts';
import { DeleteButton } from '../ui/delete-button.tsx';
import { Field } from '../ui/form.tsx';
import { FormDialog } from '../ui/form-dialog.tsx';
import { offerUndo } from '../ui/undo.tsx';
import type { Attempt } from '../ui/use-attempt.ts';
import { dropEdits, moveEdits } from '../ui/use-edits.ts';
import { ExportDialog } from './export-dialog.tsx';

const NAMINGS = {
  Duplicate: {
    method: 'profiles.duplicate',
    help: 'The copy has its settings, files and secrets, but no conversations.',
  },
  Rename: { method: 'profiles.rename', help: 'Its conversations come along.' },
} as const;

function NameDialog({
  action,
  from,
  onClose,
}: {
  action: keyof typeof NAMINGS;
  from: string;
  onClose(): void;
}): ReactNode {
  const { method, help } = NAMINGS[action];
  const [name, setName] = useState(action === 'Rename' ? from : `${from}-copy`);
  const submit = async (): Promise<void> => {
    const profile = await pier.call(method, { from, name });
    const place = { section: 'profiles', id: profile.name } as const;
    if (action === 'Rename') moveEdits({ ...place, id: from }, place);
    onClose();
    goTo(place);
  };
  return (
    <FormDialog title={`${action} ${from}`} onClose={onClose} fields={['name']} submitLabel={action} onSubmit={submit}>
      <Field name="name" label="Name" help={help}>
        {(control) => (
          <input
            {...control}
            value={name}
            onFocus={({ target }) => target.select()}
            onChange={({ target }) => setName(target.value)}
          />
        )}
      </Field>
    </FormDialog>
  );
}

async function remove(name: string): Promise<void> {
  const place = { section: 'profiles', id: name } as const;
  const wasDefault = (await pier.read('settings')).profile === name;
  const { token, conversations } = await pier.call('profiles.delete', { name });
  dropEdits(place);
  const successor = wasDefault ? ` The default is now “${(await pier.read('settings')).profile}”.` : '';
  const along = conversations > 0 ? ` and its ${counted(conversations, 'conversation')}` : '';
  offerUndo({ text: `Deleted the profile “${name}”${along}.${successor}`, token, place });
}

export function ProfileActions({ name, attempt }: { name: string; attempt: Attempt }): ReactNode {
  const [naming, setNaming] = useState<keyof typeof NAMINGS>();
  const [isExporting, setExporting] = useState(false);
  const action = (label: string, icon: ReactNode, onClick: () => void): ReactNode => (
    <ActionButton
      action={`${label} profile`}
      look="quiet"
      aria-label={`${label} profile`}
      title={label}
      onClick={onClick}
    >
      {icon}
    </ActionButton>
  );
  return (
    <div className="flex">
      {action('Duplicate', <Copy />, () => setNaming('Duplicate'))}
      {action('Rename', <Pencil />, () => setNaming('Rename'))}
      {action('Export', <Share />, () => setExporting(true))}
      <DeleteButton label="Delete profile" isBusy={attempt.isBusy} onClick={() => attempt.run(() => remove(name))} />
      {naming && <NameDialog action={naming} from={name} onClose={() => setNaming(undefined)} />}
      {isExporting && <ExportDialog profile={name} onClose={() => setExporting(false)} />}
    </div>
  );
}
