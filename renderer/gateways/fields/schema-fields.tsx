import { ChevronRight } from 'lucide-react';
import { createContext, type ReactNode, use, useId, useState } from 'react';
import type { FieldSpec } from '../../../shared/field-spec.ts';
import { type Fields, isFields } from '../../../shared/fields.ts';
import type { HeaderRow } from '../../../shared/gateway.ts';
import type { Problem } from '../../../shared/problem.ts';
import { labelOf } from '../../ui/field-names.ts';
import { Sentence } from '../../ui/problem-card.tsx';
import { HeaderRows } from '../header-rows.tsx';
import { EitherControl, ListControl, MapControl } from './collections.tsx';
import { type ControlProps, InlineControl } from './inline-control.tsx';
import { alternativesOf, isInline } from './shapes.ts';
import { ThinkingLevels } from './thinking-levels.tsx';

const OPEN_AT_FIRST = ['cost', 'thinkingLevelMap'];
/** pi describes these by how they are written in its file, which is not how they are entered here. */
const OWN_NOTES: Record<string, string> = {
  headers: '',
  oauth: 'The kind of sign-in that pi uses for it.',
  thinkingLevelMap: 'A level that is not ticked is hidden from pickers. Under each is the word that is sent for it.',
};

/** `fault` is the path from here to the field that pi's schema refused. */
const Level = createContext({ fault: [] as string[], isOutermost: true });

function countSet(value: unknown): number {
  if (Array.isArray(value)) return value.length;
  return isFields(value)
    ? Object.values(value).filter((entry) => entry !== undefined).length
    : Number(value !== undefined);
}

function Section({
  label,
  count,
  isOpen,
  children,
}: {
  label: string;
  count: number;
  isOpen: boolean;
  children: ReactNode;
}): ReactNode {
  const [wish, setWish] = useState<boolean>();
  const isShown = wish ?? isOpen;
  return (
    <div>
      <button
        type="button"
        aria-expanded={isShown}
        className="flex h-9 w-full items-center gap-1.5 rounded font-medium -outline-offset-2"
        onClick={() => setWish(!isShown)}
      >
        {label}
        <ChevronRight className={`text-muted ${isShown ? 'rotate-90' : ''}`} />
        {count > 0 && <span className="ml-auto text-xs font-normal text-muted">{count} set</span>}
      </button>
      {isShown && (
        <fieldset aria-label={label} className="mb-3 min-w-0 space-y-2 border-l border-line pl-4">
          {children}
        </fieldset>
      )}
    </div>
  );
}

function Row({ spec, value, onChange }: { spec: FieldSpec } & Pick<ControlProps, 'value' | 'onChange'>): ReactNode {
  const id = useId();
  const {
    fault: [head, ...rest],
    isOutermost,
  } = use(Level);
  const { name, shape, fallback } = spec;
  const label = labelOf(name);
  const description = OWN_NOTES[name] ?? spec.description;
  const note = description && (
    <p id={id} className="text-xs wrap-anywhere text-muted">
      <Sentence text={description} />
    </p>
  );
  const control = { label, shape, value, onChange };
  if (!isInline(shape)) {
    return (
      <Section
        label={label}
        count={countSet(value)}
        isOpen={(isOutermost && OPEN_AT_FIRST.includes(name)) || head === name}
      >
        {note}
        <Level value={{ fault: head === name ? rest : [], isOutermost: false }}>
          <Control {...control} />
        </Level>
      </Section>
    );
  }
  return (
    <div className="grid grid-cols-[minmax(0,1fr)_min(20rem,45%)] items-center gap-4 py-1.5">
      <div>
        <p className="font-medium" title={name}>
          {label}
        </p>
        {note}
      </div>
      <InlineControl {...control} fallback={fallback} describedBy={note ? id : undefined} isInvalid={head === name} />
    </div>
  );
}

function Group({ specs, values, onChange }: Omit<Props, 'problem'>): ReactNode {
  const row = (spec: FieldSpec): ReactNode => (
    <Row
      key={spec.name}
      spec={spec}
      value={values[spec.name]}
      onChange={(value) => onChange({ ...values, [spec.name]: value })}
    />
  );
  // In an override, reasoning that is not set is the model's own.
  const { isOutermost } = use(Level);
  const thinks = values.reasoning ?? !isOutermost;
  const usual = specs.filter(({ name, isForeign }) => !isForeign && (thinks || name !== 'thinkingLevelMap'));
  const foreign = specs.filter(({ isForeign }) => isForeign);
  return (
    <div className="divide-y divide-line">
      {usual.map(row)}
      {foreign.length > 0 && (
        <Section
          label="For other API kinds"
          count={foreign.filter(({ name }) => values[name] !== undefined).length}
          isOpen={false}
        >
          <div className="divide-y divide-line">{foreign.map(row)}</div>
        </Section>
      )}
    </div>
  );
}

function inner(props: ControlProps): ReactNode {
  return <Control {...props} />;
}

function Control(props: ControlProps): ReactNode {
  const { shape, value, onChange } = props;
  const fields = isFields(value) ? value : {};
  const shapes = alternativesOf(shape);
  if (isInline(shape)) return <InlineControl {...props} />;
  if (shapes) return <EitherControl {...props} shapes={shapes} inner={inner} />;
  if (shape.kind === 'group') return <Group specs={shape.fields} values={fields} onChange={onChange} />;
  if (shape.kind === 'list') return <ListControl {...props} item={shape.item} inner={inner} />;
  if (shape.kind === 'map') return <MapControl {...props} item={shape.item} inner={inner} />;
  if (shape.kind === 'levels') return <ThinkingLevels map={fields} onChange={onChange} />;
  return <HeaderRows isUntitled headers={(value as HeaderRow[] | undefined) ?? []} onChange={onChange} />;
}

interface Props {
  specs: FieldSpec[];
  values: Fields;
  problem: Problem | undefined;
  onChange(values: Fields): void;
}

/** A form for any part of pi's schema. */
export function SchemaFields({ problem, ...group }: Props): ReactNode {
  return (
    <Level value={{ fault: problem?.field?.split(/[.[]/) ?? [], isOutermost: true }}>
      <Group {...group} />
    </Level>
  );
}
