import type { JSX } from 'preact';
import { useMemo } from 'preact/hooks';
import { Choice, type Option, Select, Toggle } from '../../widgets/controls.js';
import { type Frame, type ListEntry, type LookText, NEUTRAL, TILE } from '../protocol.js';
import { Field, Slider, ValueBox } from './fields.js';
import { type AngleName, degreesOf, replacing } from './view.js';

type Name = keyof LookText;

const THUMBNAIL_SIZE = '192';
const VIEWS: Option<string>[] = [
  ['exact', 'Exact'],
  ['game', 'Thumbnail'],
  ['portrait', 'Portrait'],
];
const TEAMS = Array.from({ length: 10 }, (_, team): Option<string> => [String(team), String(team)]);
const SWITCHES = {
  structure: 'Structure',
  script: 'Script',
  shading: 'Shading',
  antialias: 'Anti-aliasing',
  shadow: 'Shadow',
  cloaked: 'Cloaked',
};

interface LookPanelProps {
  look: LookText;
  start: LookText;
  frame: Frame | undefined;
  subjects: ListEntry[] | undefined;
  onChange(look: LookText): void;
}

/** A control for each option of the look. One that does not apply keeps its value for when it does again. */
export function LookPanel({ look, start, frame, subjects, onChange }: LookPanelProps): JSX.Element {
  const disabled = frame?.disabled ?? {};
  const values: LookText = { ...NEUTRAL, structure: String(frame?.structure), ...look };
  // Agreeing with the unit file is no choice, and so is not taken along to the next subject.
  const set = (name: Name) => (text: string) =>
    onChange({ [name]: name === 'structure' && text === String(frame?.structure) ? '' : text });
  const box = (option: Name, label: string) => ({ option, label, text: values[option], onChange: set(option) });
  const slider = (name: Name, label: string, range: [number, number], position?: number): JSX.Element => (
    <Field label={label} disabled={disabled[name]}>
      <Slider {...box(name, label)} {...{ range, position }} />
    </Field>
  );
  const angle = (name: AngleName, label: string, least: number): JSX.Element =>
    slider(name, label, [least, least + 359], degreesOf(look, name));
  const thumbnailBox = (name: Name, label: string, placeholder: string): JSX.Element => (
    <Field label={label} disabled={disabled[name]}>
      <ValueBox
        {...box(name, label)}
        placeholder={placeholder}
        onChange={(text) => (text || name !== 'size') && set(name)(text)}
      />
    </Field>
  );
  const chooseView = (view: string): void =>
    onChange(view === 'exact' ? { size: '', view: '' } : { size: look.size ?? start.size ?? THUMBNAIL_SIZE, view });

  return (
    <div class="look">
      <Choice label="View" options={VIEWS} value={look.size ? (look.view ?? 'game') : 'exact'} onChange={chooseView} />
      {look.size && (
        <div class="thumbnail-fields">
          {thumbnailBox('size', 'Size', '')}
          {thumbnailBox('samples', 'Samples', '4')}
          {thumbnailBox('scale', 'Scale', 'to fit')}
        </div>
      )}
      {angle('heading', 'Heading', 0)}
      {angle('pitch', 'Pitch', -180)}
      {angle('bank', 'Bank', -180)}
      <Field label="Team" disabled={disabled.team}>
        <Choice label="Team" options={TEAMS} value={values.team as string} onChange={set('team')} />
      </Field>
      <div class="switches">
        {(Object.entries(SWITCHES) as [Name, string][]).map(([name, label]) => (
          <fieldset key={name} disabled={name in disabled} title={disabled[name]}>
            <Toggle
              label={label}
              value={values[name] === 'true' && !(name in disabled)}
              onChange={(on) => set(name)(String(on))}
            />
          </fieldset>
        ))}
      </div>
      {slider('altitude', 'Altitude', [0, 200])}
      {slider('submerged', 'Submerged', [0, 100])}
      {slider('built', 'Built, %', [0, 100])}
      <Field label="Product" disabled={disabled.product}>
        <Products
          subjects={disabled.product ? undefined : subjects}
          value={disabled.product ? '' : (look.product ?? '')}
          onChange={set('product')}
        />
      </Field>
      <Field label="Background">
        <ValueBox {...box('background', 'Background')} placeholder="index or #rrggbb" />
        <input
          type="color"
          aria-label="Background colour"
          value={look.background?.startsWith('#') ? look.background : '#78897a'}
          onInput={(event) => onChange({ background: event.currentTarget.value })}
        />
        {start.background === TILE && (
          <Toggle
            label="Tile"
            value={look.background === TILE}
            onChange={(on) => onChange({ background: on ? TILE : '' })}
          />
        )}
      </Field>
      <button type="button" class="button" onClick={() => onChange(replacing(look, start))}>
        Reset the look
      </button>
    </div>
  );
}

/** Kept between renders, since there may be thousands of units, and playing renders thirty times a second. */
function Products({
  subjects,
  value,
  onChange,
}: {
  subjects?: ListEntry[];
  value: string;
  onChange(name: string): void;
}): JSX.Element {
  return useMemo(() => {
    const units = (subjects ?? []).filter(({ kind }) => kind === 'unit').map(({ name }) => name);
    const options = [...new Set(['', ...units, value])].map((name): Option<string> => [name, name || 'none']);
    return <Select label="Product" {...{ options, value, onChange }} />;
  }, [subjects, value]);
}
