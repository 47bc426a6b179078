// What the benchmark times. `scale` is 1 for the small input, and 10 for the large one.
import type { Inputs } from './inputs.js';

/** Gives a command line's arguments. `build` is the one that will run it. */
type Work = (inputs: Inputs, scale: number, build: string) => string[];

export interface Row {
  name: string;
  /** Says how large the input is. A row without this has only one. */
  input?(scale: number): string;
  work: Work;
  /** The arguments are for within.mjs, which does the timing. */
  isWithin?: boolean;
  statuses?: number[];
  /** How many times as fast as the release it should be, on the large input. */
  target?: number;
  /** What it is compared with, in place of the same work in the earlier build. */
  without?: Work;
}

const counted = (count: number, what: string) => (scale: number) => `${(count * scale).toLocaleString('en')} ${what}`;
const words = (text: string): string[] => text.split(' ').filter(Boolean);

const UNITS = 50;
const FACES = 1000;
const onMod = (inputs: Inputs, units: number): string[] => [inputs.mod(units), '--game', inputs.game];
const onModel = (inputs: Inputs, scale: number): string[] => [inputs.model(FACES * scale), '--game', inputs.game];
const onMaps = ({ layers: [top, ...rest] }: Inputs): string[] => [top, ...rest.flatMap((layer) => ['--game', layer])];

/** A command on a generated mod. The name leaves out the source and `unsaid`. */
function ofMod(line: string, unsaid = '', { units = UNITS, ...more }: Partial<Row> & { units?: number } = {}): Row {
  const [command, ...flags] = words(`${line} ${unsaid}`);
  const work: Work = (inputs, scale) => [command, ...onMod(inputs, units * scale), ...flags];
  return { name: `\`${line}\``, input: counted(units, 'units'), work, ...more };
}

const batch = (flags: string, more?: Parameters<typeof ofMod>[2]): Row =>
  ofMod(`batch ${flags}`.trim(), '-o out', more);

function check(name: string, flags: string, more?: Partial<Row>): Row {
  const work: Work = (inputs, scale, build) => {
    const command = ['check', ...onMod(inputs, UNITS * scale)];
    return [...command, '--golden', inputs.output([...command, '--update'], '--golden', { build }), ...words(flags)];
  };
  return { name, input: counted(UNITS, 'units'), work, ...more };
}

/** A view of the map whose area grows with the scale. */
const viewOf = (width: number, height: number, scale: number): number[] =>
  [width, height].map((side) => Math.round(side * Math.sqrt(scale / 10)));

function screenshot(inputs: Inputs, scale: number): string {
  const army = inputs.army(2 * scale, viewOf(1024, 640, scale));
  return inputs.output(['render', ...onMaps(inputs), army], '-o', { ending: '.png' });
}

function drawn(name: string, kind: string, look: object, more?: Partial<Row>): Row {
  const work: Work = ({ game }) => ['subjects', game, game, kind, JSON.stringify(look)];
  return { name: `library: ${name}`, work, isWithin: true, ...more };
}

const warmArmy =
  (each: object, more?: object): Work =>
  (inputs, scale) => ['scene', inputs.army(30 * scale, [1920, 1080], each, more), ...inputs.layers];

const explorer = (name: string, work: string): Row => ({
  name: `\`serve\`: ${name}`,
  input: counted(UNITS, 'units'),
  work: (inputs, scale) => [work, inputs.mod(UNITS * scale), inputs.game, 'clone0'],
  isWithin: true,
});

const sceneAnimation = (format: string, more?: Partial<Row>): Row => ({
  name: `\`render\` of a scene as an animated ${format.toUpperCase()}`,
  input: counted(15, 'frames'),
  work: (inputs, scale) => {
    const army = inputs.army(20, [640, 480], { action: 'move' });
    return ['render', ...onMaps(inputs), army, '--frames', `${15 * scale}`, '-o', `scene.${format}`];
  },
  ...more,
});

export const ROWS: Row[] = [
  ofMod('render', 'clone0', { name: '`render` of one unit, from a folder' }),
  {
    name: '`render` of one unit, from archives',
    input: counted(UNITS, 'units'),
    work: (inputs, scale) => ['render', inputs.install(UNITS * scale), 'clone0'],
  },
  {
    name: '`render` of one large structure',
    input: counted(FACES, 'faces'),
    work: (inputs, scale) => ['render', ...onModel(inputs, scale), '--structure'],
  },
  {
    name: '`render` of a map',
    input: counted(6, 'million pixels'),
    work: (inputs, scale) => ['render', ...onMaps(inputs), inputs.map, '--rect', `0,0,6000,${1000 * scale}`],
  },
  { name: '`render --minimap`', work: (inputs) => ['render', ...onMaps(inputs), inputs.map, '--minimap'] },
  sceneAnimation('gif', { target: 4 }),
  sceneAnimation('png'),

  batch('', { name: '`batch`, exact', target: 0.9 }),
  batch('--gallery'),
  batch('--size 128', { units: 20 }),
  batch('--size 64 --format gaf', { units: 20 }),
  batch('--directions 16 --sheet', { units: 20 }),
  batch('--action move --frames 60', { units: 10 }),
  batch('--action move --frames 60 --format gif', { units: 20, target: 3 }),
  batch('--action move --frames loop --format gif', { units: 5 }),
  batch('--action fire --frames 30 --effects', { units: 10 }),
  batch('--action die --frames 30 --effects', { units: 10 }),
  batch('--view showcase --format pcx', { target: 2 }),
  batch('--view showcase --size 512', { units: 20, target: 2 }),
  {
    name: '`batch --kind menu`',
    work: ({ menus, game }) => ['batch', menus, '--game', game, '--kind', 'menu', '--allow-missing', '-o', 'out'],
  },

  check('`check`, all the same', ''),
  check('`check`, every golden wrong, with its report', '--heading 90 --report report', { statuses: [1], target: 2 }),
  {
    name: '`check --against`, one model changed',
    input: counted(UNITS, 'units'),
    work: (inputs, scale) => ['check', inputs.repository(UNITS * scale), '--game', inputs.game, '--against', 'HEAD'],
    statuses: [1],
    target: 2,
  },
  {
    name: '`diff` of two folders that differ',
    input: counted(UNITS, 'pictures'),
    work: (inputs, scale) => [
      'diff',
      ...['0', '90'].map((angle) =>
        inputs.output(['batch', ...onMod(inputs, UNITS * scale), '--heading', angle], '-o'),
      ),
    ],
    statuses: [1],
  },
  { name: '`conform --export`', work: () => words('conform --export suite') },
  {
    name: '`conform --actual`',
    work: (inputs, _, build) => [
      'conform',
      '--actual',
      `${inputs.output(['conform'], '--export', { build })}/expected`,
    ],
  },
  {
    name: '`match --near`',
    input: (scale) => `a radius of ${Math.round(8 * Math.sqrt(scale))}`,
    work: (inputs, scale) => {
      const where = ['--near', '512,320', '--radius', `${Math.round(8 * Math.sqrt(scale))}`];
      return ['match', inputs.game, inputs.leader, '--screenshot', screenshot(inputs, 10), ...where];
    },
    statuses: [0, 1],
  },
  {
    name: '`match` of a whole screenshot',
    input: (scale) => `${viewOf(1024, 640, scale).join('×')}, ${2 * scale} units`,
    work: (inputs, scale) => ['match', inputs.game, '--screenshot', screenshot(inputs, scale)],
    target: 3,
  },
  ofMod('inspect', '--json'),
  ofMod('lint', '', { statuses: [0, 1], target: 2 }),
  ofMod('vendor', '-o base', { target: 3 }),
  ofMod('export', '-o out', { units: 6, target: 4 }),
  {
    name: '`import`',
    input: counted(FACES, 'faces'),
    work: (inputs, scale, build) => {
      const file = inputs.output(['export', ...onModel(inputs, scale)], '-o', { build, ending: '.glb' });
      return ['import', file, '--game', inputs.game, '-o', 'mod'];
    },
  },
  { name: '`demo`', work: () => ['demo'] },
  explorer('the first page', 'firstPage'),
  explorer('a redraw', 'redraw'),

  drawn('a model', 'model', {}, { target: 1.2 }),
  drawn('a model as a structure', 'model', { structure: true }),
  drawn('a unit, with its script', 'unit', {}),
  drawn('a thumbnail of 128 pixels', 'model', { size: 128 }),
  {
    name: 'library: a 1920×1080 scene',
    input: counted(30, 'units'),
    work: warmArmy({ action: 'move' }),
    isWithin: true,
  },
  {
    name: 'library: that scene with effects and fog',
    input: counted(30, 'units'),
    work: warmArmy({ action: 'move' }, { effects: true, fog: { viewer: 0 } }),
    without: warmArmy({ action: 'move' }),
    isWithin: true,
    target: 0.5,
  },
];
