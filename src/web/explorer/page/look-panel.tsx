import type { JSX } from 'preact';
import { useMemo } from 'preact/hooks';
import { SETTINGS } from '../../../model/traits.js';
import { DEFAULT_ELEVATION } from '../../../views/showcase/framing.js';
import { DEFAULT_FOV, DEFAULT_SUN } from '../../../views/showcase/picture.js';
import { Choice, type Option, Select, Toggle } from '../../widgets/controls.js';
import {
  type Frame,
  GIVEN,
  isBattlefield,
  isFitted,
  isFlat,
  type LookText,
  labelOf,
  NEUTRAL,
  type SubjectList,
  TILE,
} from '../protocol.js';
import { Field, Slider, ValueBox } from './fields.js';
import { type AngleName, type ChangeView, degreesOf, replacing, type View } from './view.js';

type Name = keyof LookText;

const THUMBNAIL_SIZE = '192';
const VIEWS: Option<string>[] = [
  ['exact', 'Exact'],
  ['game', 'Thumbnail'],
  ['portrait', 'Portrait'],
  ['showcase', 'Showcase'],
];
const FLAT_VIEWS: Option<string>[] = [VIEWS[0], ['game', 'Preview']];
const COLORS: Option<string>[] = [
  ['', 'True'],
  ['pcx', 'Palette'],
  ['dither', 'Dithered'],
];
const SETTING_OPTIONS = ['auto', ...SETTINGS, 'none'].map((setting): Option<string> => [setting, setting]);

interface LookPanelProps {
  view: View;
  start: LookText;
  frame: Frame | undefined;
  list: SubjectList | undefined;
  change: ChangeView;
}

/** A control for each option of the look. One that does not apply keeps its value for when it does again. */
export function LookPanel(props: LookPanelProps): JSX.Element {
  const { view, start, frame, change } = props;
  const { look, kind } = view;
  const controls = controlsFor(props);
  const { disabled, values, set, box, switches, color } = controls;
  const isModel = !isBattlefield(kind) && !isFlat(kind);
  const fitted = isFitted(isModel ? look : { size: look.size });
  const isShowcase = isModel && look.view === 'showcase';
  const thumbnailBox = (name: Name, placeholder: string): JSX.Element => (
    <Field label={labelOf(name)} disabled={disabled[name]}>
      <ValueBox
        {...box(name)}
        placeholder={placeholder}
        onChange={(text) => (text || name !== 'size') && set(name)(text)}
      />
    </Field>
  );
  function chooseView(to: string): void {
    const size = look.size ?? start.size ?? (isBattlefield(kind) ? '512' : THUMBNAIL_SIZE);
    const team = look.team === 'none' && to !== 'showcase' ? { team: '' } : {};
    change({ look: { ...team, ...(to === 'exact' ? { size: '', view: '' } : { size, view: to }) } });
  }
  const schemas = Array.from({ length: frame?.schemas ?? 0 }, (_, at): Option<string> => [String(at), String(at)]);
  const pages = (frame?.pages ?? []).map((page): Option<string> => [String(page), page > 0 ? String(page) : 'Orders']);

  return (
    <div class="look">
      <Choice
        label="View"
        options={isModel ? VIEWS : FLAT_VIEWS}
        value={fitted ? (isModel && look.view) || 'game' : 'exact'}
        onChange={chooseView}
      />
      {fitted && (
        <>
          <div class="thumbnail-fields">
            {thumbnailBox('size', '96')}
            {thumbnailBox('samples', isShowcase ? '3' : '4')}
            {thumbnailBox('scale', 'to fit')}
          </div>
          <Field label="Colours">
            <Choice
              label="Colours"
              options={COLORS}
              value={view.format && look.dither ? 'dither' : view.format}
              onChange={(to) => change({ format: to && 'pcx', look: { dither: String(to === 'dither') } })}
            />
          </Field>
        </>
      )}
      {isShowcase && <ShowcaseFields {...controls} />}
      {isModel && <ModelFields {...props} {...controls} />}
      {kind === 'sprite' && switches(['shadow'])}
      {pages.length > 1 && (
        <Field label="Page">
          <Select
            label="Page"
            options={[['', 'All'], ...pages]}
            value={frame?.look.page ?? ''}
            onChange={set('page')}
          />
        </Field>
      )}
      {isBattlefield(kind) && (
        <>
          <Field label="Rect">
            <ValueBox {...box('rect')} placeholder="x,y,width,height" />
          </Field>
          {schemas.length > 1 && (
            <Field label="Schema">
              <Choice label="Schema" options={schemas} value={values.schema ?? '0'} onChange={set('schema')} />
            </Field>
          )}
          {switches(['mission', 'starts', 'shading', 'antialias', 'script'])}
        </>
      )}
      {color('background', 'index or #rrggbb', TILE, 'Tile')}
      <button type="button" class="button" onClick={() => change({ format: '', look: replacing(look, start) })}>
        Reset the look
      </button>
    </div>
  );
}

/** The makers of controls, each of which takes an option's name. */
function controlsFor({ view: { look }, start, frame, change }: LookPanelProps) {
  const disabled = frame?.disabled ?? {};
  const values: LookText = { ...NEUTRAL, structure: String(frame?.structure), ...frame?.chosen, ...look };
  // Agreeing with the unit file is no choice, and so is not taken along to the next subject.
  const set = (name: Name) => (text: string) =>
    change({ look: { [name]: name === 'structure' && text === String(frame?.structure) ? '' : text } });
  const box = (option: Name, label = labelOf(option)) => ({
    option,
    label,
    text: values[option],
    onChange: set(option),
  });
  const slider = (name: Name, range: [number, number], position?: number, label = labelOf(name)): JSX.Element => (
    <Field label={label} disabled={disabled[name]}>
      <Slider {...box(name, label)} {...{ range, position }} placeholder="auto" />
    </Field>
  );
  /** An option that names a file can only be switched on and off, and only if `serve` was given one. */
  function toggle(name: Name): JSX.Element {
    const isFile = ['pose', 'backdrop', 'overlay'].includes(name);
    const reason = disabled[name] ?? (isFile && !start[name] ? `Start serve with --${name} FILE` : undefined);
    const [on, off] = isFile ? [GIVEN, ''] : ['true', 'false'];
    return (
      <fieldset key={name} disabled={reason !== undefined} title={reason}>
        <Toggle
          label={name === 'pose' ? 'Pose file' : labelOf(name)}
          value={values[name] === on && !reason}
          onChange={(isOn) => set(name)(isOn ? on : off)}
        />
      </fieldset>
    );
  }
  const switches = (names: Name[]): JSX.Element => <div class="switches">{names.map(toggle)}</div>;
  const color = (name: Name, placeholder: string, file: string, fileLabel: string): JSX.Element => (
    <Field label={labelOf(name)} disabled={disabled[name]}>
      <ValueBox {...box(name)} placeholder={placeholder} />
      <input
        type="color"
        aria-label={`${labelOf(name)} colour`}
        value={look[name]?.startsWith('#') ? look[name] : '#78897a'}
        onInput={(event) => set(name)(event.currentTarget.value)}
      />
      {start[name] === file && (
        <Toggle label={fileLabel} value={look[name] === file} onChange={(on) => set(name)(on ? file : '')} />
      )}
    </Field>
  );
  return { disabled, values, set, box, slider, switches, color };
}

type Controls = ReturnType<typeof controlsFor>;

function ShowcaseFields({ values, set, box, slider, switches, color }: Controls): JSX.Element {
  const sun = (values.sun ?? DEFAULT_SUN.join()).split(',');
  const sunHandle = (at: number, label: string, min: number, max: number): JSX.Element => (
    <input
      type="range"
      aria-label={label}
      title={label}
      {...{ min, max }}
      value={sun[at]}
      onInput={(event) => set('sun')(sun.with(at, event.currentTarget.value).join())}
    />
  );
  return (
    <div class="look-group">
      <Field label="Setting">
        <Select label="Setting" options={SETTING_OPTIONS} value={values.setting as string} onChange={set('setting')} />
      </Field>
      {color('ground', '#rrggbb', GIVEN, 'File')}
      {slider('elevation', [0, 90], Number(values.elevation ?? DEFAULT_ELEVATION))}
      {slider('fov', [0, 120], Number(values.fov ?? DEFAULT_FOV))}
      {slider('margin', [-50, 45], Number(values.margin ?? 8))}
      <Field label="Sun">
        {sunHandle(0, "Sun's azimuth", -180, 180)}
        {sunHandle(1, "Sun's elevation", 1, 90)}
        <ValueBox {...box('sun')} placeholder="auto" />
      </Field>
      {switches(['backdrop', 'overlay'])}
    </div>
  );
}

function ModelFields({
  view,
  list,
  change,
  disabled,
  values,
  set,
  slider,
  switches,
}: LookPanelProps & Controls): JSX.Element {
  const { look } = view;
  const angle = (name: AngleName, least: number): JSX.Element =>
    slider(name, [least, least + 359], degreesOf(values, name));
  // A closed factory hides what stands on its pad.
  const chooseProduct = (product: string): void =>
    change(
      product && look.action !== 'build'
        ? { play: '', look: { product, action: 'build', tick: '' } }
        : { look: { product } },
    );
  return (
    <>
      {angle('heading', 0)}
      {angle('pitch', -180)}
      {angle('bank', -180)}
      <Field label="Team" disabled={look.team === 'none' ? undefined : disabled.team}>
        <Teams
          colors={list?.teams ?? []}
          hasNone={look.view === 'showcase'}
          value={values.team}
          onChange={set('team')}
        />
      </Field>
      {switches(['structure', 'script', 'shading', 'antialias', 'shadow', 'cloaked', 'pose'])}
      {slider('altitude', [0, 200])}
      {slider('submerged', [0, 100])}
      {slider('built', [0, 100], undefined, 'Built, %')}
      <Field label="Product" disabled={disabled.product}>
        <Products
          products={disabled.product ? undefined : list?.products}
          value={disabled.product ? '' : (look.product ?? '')}
          onChange={chooseProduct}
        />
      </Field>
    </>
  );
}

interface TeamsProps {
  colors: string[];
  hasNone: boolean;
  value: string | undefined;
  onChange(team: string): void;
}

function Teams({ colors, hasNone, value, onChange }: TeamsProps): JSX.Element {
  const teams = [...Array.from({ length: 10 }, (_, team) => String(team)), ...(hasNone ? ['none'] : [])];
  return (
    <div class="choice teams" role="radiogroup" aria-label="Team">
      {teams.map((team, at) => (
        <label key={team} title={`Team ${team}`}>
          <input type="radio" name="team" aria-label={team} checked={team === value} onChange={() => onChange(team)} />
          <span style={{ background: colors[at] }}>{team === 'none' ? '–' : !colors[at] && team}</span>
        </label>
      ))}
    </div>
  );
}

interface ProductsProps {
  products: SubjectList['products'] | undefined;
  value: string;
  onChange(name: string): void;
}

/** The options are kept between renders, since there may be thousands, and playing renders thirty times a second. */
function Products({ products, value, onChange }: ProductsProps): JSX.Element {
  const options = useMemo(() => {
    const known = products ?? [];
    const all =
      value === '' || known.some(({ name }) => name === value) ? known : [...known, { name: value, title: '' }];
    return all.map(({ name, title }) => (
      <option key={name} value={name}>
        {title ? `${title} (${name})` : name}
      </option>
    ));
  }, [products, value]);
  return (
    <select class="select" aria-label="Product" value={value} onChange={(event) => onChange(event.currentTarget.value)}>
      <option value="">none</option>
      {options}
    </select>
  );
}
