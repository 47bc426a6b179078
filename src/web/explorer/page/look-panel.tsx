import type { JSX } from 'preact';
import { useMemo } from 'preact/hooks';
import { hasModel, type Kind } from '../../../assets/kinds.js';
import { flag } from '../../../look/option-types.js';
import { LOOK_OPTIONS } from '../../../look/options.js';
import { DEFAULT_ELEVATION } from '../../../views/showcase/framing.js';
import { DEFAULT_FOV, DEFAULT_SUN } from '../../../views/showcase/picture.js';
import { asOptions, Button, Choice, FileButton, type Option, Select, Toggle } from '../../widgets/controls.js';
import type { FileOption, LookText } from '../protocol.js';
import { FILE_WORDS, isBattlefield, isFitted, isShowcase, labelOf, NEUTRAL } from '../protocol.js';
import { connection } from './connection.js';
import { Field, Slider, ValueBox } from './fields.js';
import { WHOLE_BUILD } from './playback.js';
import { usePage } from './state.js';
import { type AngleName, degreesOf, replacing } from './view.js';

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

/** What the control of one option works from. */
interface ControlProps {
  name: Name;
  /** As set, or else as the picture has it. */
  value: string | undefined;
  disabled: string | undefined;
  set(text: string): void;
}

type Control = (props: ControlProps) => JSX.Element | null;

/** These have their controls at the top of the panel or elsewhere on the page, or are for animations. */
const ELSEWHERE: Name[] = ['view', 'size', 'samples', 'scale', 'dither', 'zoom', 'tick', 'action', 'hide', 'show'];
const OF_ANIMATIONS: Name[] = ['frames', 'step', 'directions', 'sheet'];

/** An option without a row gets a switch, a list or a box, by its type. */
const CONTROLS: Partial<Record<Name, Control>> = {
  heading: angle(0),
  pitch: angle(-180),
  bank: angle(-180),
  team: Teams,
  built: Built,
  product: Products,
  submerged: slider(0, 100),
  altitude: slider(0, 200),
  background: color('index or #rrggbb'),
  ground: color('#rrggbb'),
  pose: FileField,
  backdrop: FileField,
  overlay: FileField,
  elevation: slider(0, 90, DEFAULT_ELEVATION),
  fov: slider(0, 120, DEFAULT_FOV),
  margin: slider(-50, 45, 8),
  sun: Sun,
  rect: (props) => <BoxField {...props} placeholder="x,y,width,height" />,
  schema: Schemas,
  page: Pages,
};

/** A control for each option of the look. One that does not apply keeps its value for when it does again. */
export function LookPanel(): JSX.Element {
  const { view, entry, frame, change } = usePage();
  const start = entry?.look ?? {};
  const { look, kind } = view;
  const values: LookText = { ...NEUTRAL, structure: String(frame?.structure), ...frame?.chosen, ...look };
  const propsOf = (name: Name): ControlProps => ({
    name,
    value: values[name],
    disabled: frame?.disabled[name],
    // Agreeing with the unit file is no choice, and so is not taken along to the next subject.
    set: (text) => change({ look: { [name]: name === 'structure' && text === String(frame?.structure) ? '' : text } }),
  });
  const names = (frame?.offered ?? []).filter((name) => !ELSEWHERE.includes(name) && !OF_ANIMATIONS.includes(name));
  const isSwitch = (name: Name): boolean => LOOK_OPTIONS[name].type === flag;
  const isModel = hasModel(kind as Kind);
  const fitted = isFitted(isModel ? look : { size: look.size });
  const hasOwnSize = isModel && isShowcase(look);

  function chooseView(to: string): void {
    const usual = isBattlefield(kind) ? '512' : THUMBNAIL_SIZE;
    const own = look.size === usual ? start.size : (look.size ?? start.size);
    // The showcase view has a size of its own, which is that of the game's build pictures.
    const size = own ?? (isShowcase({ view: to }) ? '' : usual);
    const team = look.team === 'none' && !isShowcase({ view: to }) ? { team: '' } : {};
    const action = look.action === 'die' && isShowcase({ view: to }) ? { action: '', tick: '' } : {};
    change({ look: { ...team, ...action, ...(to === 'exact' ? { size: '', view: '' } : { size, view: to }) } });
  }
  const size = propsOf('size');

  return (
    <div class="look">
      <NamedLooks />
      <Choice
        label="View"
        options={isModel ? VIEWS : FLAT_VIEWS}
        value={fitted ? (isModel && look.view) || 'game' : 'exact'}
        onChange={chooseView}
      />
      {fitted && (
        <>
          <div class="thumbnail-fields">
            <BoxField {...size} set={(text) => (text || hasOwnSize) && size.set(text)} placeholder="96" />
            <BoxField {...propsOf('samples')} placeholder={hasOwnSize ? 'auto' : '4'} />
            <BoxField {...propsOf('scale')} placeholder="to fit" />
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
      <div class="switches">
        {names.filter(isSwitch).map((name) => (
          <Switch key={name} {...propsOf(name)} />
        ))}
      </div>
      {names
        .filter((name) => !isSwitch(name))
        .map((name) => {
          const Control = CONTROLS[name] ?? ByType;
          return <Control key={name} {...propsOf(name)} />;
        })}
      <Button label="Reset the look" onClick={() => change({ format: '', look: replacing(look, start) })} />
    </div>
  );
}

function NamedLooks(): JSX.Element | null {
  const { names = [], chosen = '' } = usePage().list?.data?.looks ?? {};
  if (!connection.files || names.length === 0) return null;
  const options: Option<string>[] = [['', 'No named look'], ...asOptions(names)];
  return (
    <Field label="Start from">
      <Select label="Named look" options={options} value={chosen} onChange={connection.files.chooseLook} />
    </Field>
  );
}

function Switch({ name, value, disabled, set }: ControlProps): JSX.Element {
  return (
    <fieldset disabled={disabled !== undefined} title={disabled ?? LOOK_OPTIONS[name].help}>
      <Toggle label={labelOf(name)} value={value === 'true' && !disabled} onChange={(on) => set(String(on))} />
    </fieldset>
  );
}

function ByType(props: ControlProps): JSX.Element {
  const { type } = LOOK_OPTIONS[props.name];
  if (!('options' in type && type.type === 'picklist')) return <BoxField {...props} />;
  return <SelectField {...props} options={asOptions(type.options as string[])} />;
}

const boxOf = ({ name, value, set }: ControlProps) => ({
  option: name,
  label: labelOf(name),
  text: value,
  onChange: set,
});

function BoxField({ placeholder, ...props }: ControlProps & { placeholder?: string }): JSX.Element {
  return (
    <Field label={labelOf(props.name)} disabled={props.disabled}>
      <ValueBox {...boxOf(props)} placeholder={placeholder} />
    </Field>
  );
}

function SelectField(props: ControlProps & { options: Option<string>[] }): JSX.Element {
  const { name, value = '', disabled, set, options } = props;
  return (
    <Field label={labelOf(name)} disabled={disabled}>
      <Select label={labelOf(name)} options={options} value={value} onChange={set} />
    </Field>
  );
}

function SliderField(props: ControlProps & { range: [number, number]; position: number }): JSX.Element {
  return (
    <Field label={labelOf(props.name)} disabled={props.disabled}>
      <Slider {...boxOf(props)} range={props.range} position={props.position} placeholder="auto" />
    </Field>
  );
}

/** The handle stands at `usual` while the view chooses. */
function slider(least: number, most: number, usual = least): Control {
  return (props) => <SliderField {...props} range={[least, most]} position={Number(props.value ?? usual)} />;
}

function Built(props: ControlProps): JSX.Element {
  return <SliderField {...props} range={[0, 100]} position={Number(usePage().frame?.look.built ?? props.value)} />;
}

function angle(least: number): Control {
  return (props) => {
    const position = degreesOf({ [props.name]: props.value }, props.name as AngleName);
    return <SliderField {...props} range={[least, least + 359]} position={position} />;
  };
}

function color(placeholder: string): Control {
  return (props) => (
    <Field label={labelOf(props.name)} disabled={props.disabled}>
      <ValueBox {...boxOf(props)} placeholder={placeholder} />
      <input
        type="color"
        aria-label={`${labelOf(props.name)} colour`}
        value={props.value?.startsWith('#') ? props.value : '#78897a'}
        onInput={(event) => props.set(event.currentTarget.value)}
      />
      <FileSwitch {...props} />
    </Field>
  );
}

function FileField(props: ControlProps): JSX.Element {
  const { name, disabled } = props;
  const isGiven = usePage().entry?.look[name];
  return (
    <Field label={labelOf(name)} disabled={disabled}>
      <FileSwitch {...props} />
      {!isGiven && !connection.files && <span class="field-hint">{`Start serve with --${name} FILE`}</span>}
    </Field>
  );
}

/** An address can name no file. It only switches on the one that `serve` was given, or that was chosen here. */
function FileSwitch({ name, value, set }: ControlProps): JSX.Element {
  const option = name as FileOption;
  const word = FILE_WORDS[option];
  const isGiven = usePage().entry?.look[name] === word;
  function give([file]: File[]): void {
    connection.files?.give(option, file);
    set(word);
  }
  return (
    <>
      {isGiven && (
        <Toggle
          label="File"
          name={`${labelOf(name)} file`}
          value={value === word}
          onChange={(on) => set(on ? word : '')}
        />
      )}
      {connection.files && (
        <FileButton
          label={isGiven ? '…' : 'File…'}
          name={`Choose the ${name} file`}
          accept={name === 'pose' ? '.json' : '.png,.pcx,.bmp,.tga,.gif,.jpg,.jpeg'}
          onChoose={give}
        />
      )}
    </>
  );
}

function Sun(props: ControlProps): JSX.Element {
  const sun = (props.value ?? DEFAULT_SUN.join()).split(',');
  const handle = (at: number, label: string, min: number, max: number): JSX.Element => (
    <input
      type="range"
      aria-label={label}
      title={label}
      {...{ min, max }}
      value={sun[at]}
      onInput={(event) => props.set(sun.with(at, event.currentTarget.value).join())}
    />
  );
  return (
    <Field label="Sun" disabled={props.disabled}>
      {handle(0, "Sun's azimuth", -180, 180)}
      {handle(1, "Sun's elevation", 1, 90)}
      <ValueBox {...boxOf(props)} placeholder="auto" />
    </Field>
  );
}

function Schemas({ value = '0', set }: ControlProps): JSX.Element | null {
  const options = asOptions(Array.from({ length: usePage().frame?.schemas ?? 0 }, (_, at) => String(at)));
  if (options.length < 2) return null;
  return (
    <Field label="Schema">
      <Choice label="Schema" options={options} value={value} onChange={set} />
    </Field>
  );
}

function Pages(props: ControlProps): JSX.Element | null {
  const { pages = [], look } = usePage().frame ?? {};
  const options = pages.map((page): Option<string> => [String(page), page > 0 ? String(page) : 'Orders']);
  return pages.length > 1 ? <SelectField {...props} value={look?.page} options={[['', 'All'], ...options]} /> : null;
}

/** The showcase view also has grey, and goes by the unit's side until a colour is chosen. */
const SHOWCASE_TEAMS: [value: string, name: string, sign: string][] = [
  ['none', 'none', '–'],
  ['', 'by side', 'A'],
];

function Teams({ value, disabled, set }: ControlProps): JSX.Element {
  const { view, list } = usePage();
  const [{ look }, colors] = [view, list?.data?.teams ?? []];
  const numbers = Array.from({ length: 10 }, (_, team) => Array(3).fill(String(team)));
  const [teams, chosen] = isShowcase(look) ? [[...numbers, ...SHOWCASE_TEAMS], look.team ?? ''] : [numbers, value];
  return (
    <Field label="Team" disabled={look.team === 'none' ? undefined : disabled}>
      <div class="choice teams" role="radiogroup" aria-label="Team">
        {teams.map(([team, name, sign], at) => (
          <label key={name} title={`Team ${name}`}>
            <input type="radio" name="team" aria-label={name} checked={team === chosen} onChange={() => set(team)} />
            <span style={{ background: colors[at] }}>{!colors[at] && sign}</span>
          </label>
        ))}
      </div>
    </Field>
  );
}

function Products({ disabled }: ControlProps): JSX.Element {
  const { view, list, frame, change } = usePage();
  const { look } = view;
  const [products, value] = disabled ? [undefined, ''] : [list?.data?.products, look.product ?? ''];
  // Kept between renders, since there may be thousands, and playing renders thirty times a second.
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

  function choose(product: string): void {
    // The showcase view opens the factory by itself, and has its own share built.
    if (isShowcase(look)) return void change({ look: { product } });
    // Built is the product's while there is one.
    const built = product ? (look.built ?? WHOLE_BUILD) : '';
    // A closed factory hides what stands on its pad.
    const opens = product && look.action !== 'build';
    change(opens ? { play: '', look: { product, built, action: 'build', tick: '' } } : { look: { product, built } });
  }
  return (
    <Field label="Product" disabled={disabled}>
      <select class="select" aria-label="Product" value={value} onChange={(event) => choose(event.currentTarget.value)}>
        <option value="">{(!value && frame?.showcase?.product && `auto: ${frame.showcase.product}`) || 'none'}</option>
        {options}
      </select>
    </Field>
  );
}
