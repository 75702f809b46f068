import { BUNDLE_KINDS, type BundleReview, type ReviewedGateway, type ReviewedSecret } from '../../shared/bundle.ts';
import { counted } from '../../shared/text.ts';
import { revealHidden } from '../../shared/tool-text.ts';
import { note } from './output.ts';

function gatewayLines({ id, renamedFrom, change, baseUrl, models, added, removed }: ReviewedGateway): string[] {
  const state = { new: 'new', changed: 'updated', same: 'unchanged' }[change];
  return [
    `${id} (${state}${renamedFrom ? `, since “${renamedFrom}” is taken` : ''}): ${baseUrl || 'pi’s own credentials'}, ${counted(models.length, 'model')}`,
    ...added.map((model) => `  + ${model}`),
    ...removed.map((model) => `  - ${model}`),
  ];
}

export function destinationOf({ hosts }: ReviewedSecret): string {
  return hosts.length > 0 ? hosts.join(', ') : 'the agent, which can read it';
}

function secretLine(secret: ReviewedSecret): string {
  const { label, from, variable, rotates } = secret;
  const source = {
    bundle: rotates ? 'a new one in the bundle, which replaces the stored one' : 'in the bundle, kept in the keychain',
    variable: `your variable ${variable?.name}${variable?.isSet ? '' : ' (not set)'}, only if you agree`,
    wanted: `${variable?.name}, for you to give`,
    stored: 'stays as it is',
  }[from];
  return `${label}: ${source}. Goes to ${destinationOf(secret)}.`;
}

function section(title: string, lines: string[]): void {
  if (lines.length > 0)
    note(['', title, ...lines.map((line) => `  ${revealHidden(line.replaceAll('\n', ' '))}`)].join('\n'));
}

export function showNotes(title: string, notes: { message: string }[]): void {
  section(
    title,
    notes.map(({ message }) => message),
  );
}

export function showBundleReview(review: BundleReview): void {
  const { kind, name, origin, updates, profile, isNewProfile, gateways, changes, secrets, code, notes } = review;
  note(
    revealHidden(
      `${BUNDLE_KINDS[kind]} “${name}”: ${origin.label}${updates ? `. It updates the bundle “${updates.bundle}”.` : ''}`,
    ),
  );
  section('Gateways', gateways.flatMap(gatewayLines));
  const lines = changes.map(({ label, value, before }) => `${label}: ${before ? `${before} → ` : ''}${value}`);
  section(`${isNewProfile ? 'New profile' : 'Profile'} “${profile}”`, lines.length > 0 ? lines : ['No changes']);
  section('Secrets', secrets.map(secretLine));
  const states = { new: '', changed: ' (changed)', agreed: ' (agreed to before)' };
  section(
    'Code and settings, off unless you agree',
    code.map(({ title, state, effect }) => `${title}${states[state]}: ${effect}`),
  );
  showNotes('Notes', notes);
}
