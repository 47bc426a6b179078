import * as v from 'valibot';
import { KINDS } from '../assets/kinds.js';
import type { Point } from '../formats/picture.js';
import { numbersIn, optionType } from '../formats/value-types.js';
import type { FullLook } from '../look/look.js';
import { choice, flag, integer, list, type OptionType, text } from '../look/option-types.js';
import { LOOK_KEYS, LOOK_OPTIONS } from '../look/options.js';
import { ENGINES } from '../model/engines.js';
import { FORMATS } from '../output/formats.js';
import type { Shard } from '../tools/batch/plan.js';

/** A control character is what JSON makes of a Windows path's single backslash, as in `games\totala`. */
export const path = optionType(
  'a path',
  v.pipe(
    text,
    v.check((written) => !/\p{Cc}/u.test(written)),
  ),
);

const shard = numbersIn<Shard>('i/n with i from 1 to n, such as 2/3', /^(\d+)\/(\d+)$/, ([index, count]) =>
  index >= 1 && index <= count ? { index, count } : undefined,
);

const point = numbersIn<Point>('X,Y in whole pixels, such as 40,25', /^(-?\d+), ?(-?\d+)$/, ([x, y]) => ({ x, y }));

const rectangle = numbersIn(
  'left,top,right,bottom in whole pixels, such as 10,20,50,24',
  /^(-?\d+), ?(-?\d+), ?(-?\d+), ?(-?\d+)$/,
  ([left, top, right, bottom]) => (left < right && top < bottom ? { left, top, right, bottom } : undefined),
);

export interface KeyInfo {
  flags: readonly string[];
  help: string;
  type: OptionType<unknown>;
}

const key = <T>(flags: string, type: OptionType<T>, help: string) => ({ flags: flags ? [flags] : [], type, help });

export const PATHS = list(path);
export const NAMES = list(text);

/**
 * Every flag but the look's, under its key in the config file. Flags, the file's checks and its JSON Schema all come
 * from here. Users' files hold these keys, so none may be renamed.
 */
const RUN_KEYS = {
  source: key('', path, 'the game or mod folder, archive or model to draw from'),
  names: key('', NAMES, 'the names or globs to take when the command line gives none'),
  game: key('--game <path>', PATHS, 'lay a game or mod beneath the source; repeatable, and the earlier wins'),
  palette: key('--palette <file>', path, "a palette to use in place of the layers' own"),
  engine: key('--engine <name>', choice(ENGINES), `whose fill rules: ${ENGINES.join(', ')} (default: detected)`),
  kind: key('--kind <kind>', choice(KINDS), `${KINDS.join(', ')} (default: units, or models if there are none)`),
  allLayers: key('--all-layers', flag, 'let globs, or no name, range over the --game layers too'),
  allowMissing: key('--allow-missing', flag, 'go on with stand-ins for what is missing or damaged'),
  look: key('--look <name>', NAMES, 'only this look of the config file; repeatable'),
  out: key('-o, --out <dir>', path, 'the folder for the pictures of a batch'),
  format: key('--format <name>', choice(FORMATS), `${FORMATS.join(', ')} (default png)`),
  gallery: key('--gallery', flag, 'also write index.html and manifest.json'),
  prune: key('--prune', flag, 'remove pictures of ours whose subject is gone'),
  shard: key('--shard <i/n>', shard, 'take every n-th name, starting with the i-th'),
  jobs: key('--jobs <n>', integer(1, 256), 'threads to draw on (default: as many as are worth starting)'),
  golden: key('--golden <dir>', path, 'the folder of golden pictures'),
  update: key('--update', flag, 'accept the changes: rewrite the goldens that failed'),
  actual: key('--actual <dir>', path, "another renderer's pictures, to compare with ours or with --golden"),
  against: key('--against <rev>', text, 'compare with the source as it was where this branch left a git revision'),
  changes: key('--changes <file>', path, 'with --against, write one PNG of the before and after'),
  allowChanges: key('--allow-changes', flag, 'with --against, fail only if the change breaks something'),
  maxPixels: key('--max-pixels <n>', integer(0, 2 ** 31 - 1), 'let this many pixels of a picture differ (default 0)'),
  report: key('--report <dir>', path, 'write an HTML report into this folder'),
  junit: key('--junit <file>', path, 'write the results as JUnit XML'),
  baseline: key('--baseline <file>', path, 'pass over the findings that this file records'),
  export: key('--export <dir>', path, 'write the conformance suite into this folder'),
  expectFail: key('--expect-fail <rule>', NAMES, 'a rule that may fail, be blocked or be absent; repeatable'),
  screenshot: key('--screenshot <file>', path, 'an unscaled, lossless screenshot of the game'),
  near: key('--near <X,Y>', point, "about where the subject's origin is in the screenshot"),
  radius: key('--radius <n>', integer(0, 256), 'how far from that point to search, in pixels (default 8)'),
  ignore: key(
    '--ignore <L,T,R,B>',
    list(rectangle),
    'a part of the screenshot that does not count, such as a health bar; repeatable',
  ),
  at: key('--at <X,Y>', point, 'explain this pixel of the picture'),
  faces: key('--faces', flag, 'list every face with its fill rule'),
  vertices: key('--vertices', flag, "with --json, add each piece's posed vertices"),
  port: key('--port <n>', integer(0, 65535), "the explorer's port; 0 picks a free one"),
  json: key('--json', flag, 'print the results as JSON'),
  strict: key('--strict', flag, 'exit with status 1 on a warning'),
  quiet: key('-q, --quiet', flag, 'say nothing but what fails the run'),
};

const factor = optionType('a number above 0, such as 0.5', v.pipe(v.number(), v.finite(), v.gtValue(0)));

/** These are about one run's files, so the config file cannot set them. */
const TYPED_KEYS = {
  name: key('--name <name>', text, "the model's name (default: the file's)"),
  modelScale: key('--scale <factor>', factor, 'make the model so many times as large; at 1, a metre is 16 pixels'),
  force: key('--force', flag, 'also replace files that ta-raster did not write, or that have been changed'),
  dryRun: key('--dry-run', flag, 'only say what would be written, replaced, kept and removed'),
};

export const KEYS = { ...RUN_KEYS, ...TYPED_KEYS, ...LOOK_OPTIONS } satisfies Record<string, KeyInfo>;
export type Key = keyof typeof KEYS;
export const CONFIG_KEYS = (Object.keys(KEYS) as Key[]).filter((name) => !(name in TYPED_KEYS));

/** Values that have been checked. Those of the look stay as they were written, which is how drawing takes them. */
export type Options = FullLook & {
  [Name in keyof (typeof RUN_KEYS & typeof TYPED_KEYS)]?: ReturnType<(typeof KEYS)[Name]['type']['read']>;
};

/** The keys that a look of the config file may set besides the look options. */
export const OUTPUT_KEYS = ['kind', 'format'] as const satisfies Key[];

export const SOURCE_FLAGS = ['game', 'palette', 'engine', 'kind', 'allLayers'] as const satisfies Key[];
export const FILE_FLAGS = ['force', 'dryRun'] as const satisfies Key[];

const THUMBNAIL_KEYS: Key[] = ['size', 'samples', 'scale', 'view'];
const MAP_KEYS: Key[] = ['rect', 'schema', 'mission', 'starts'];
const ANIMATION_KEYS: Key[] = ['frames', 'step', 'directions', 'sheet'];

/** The flags of a command that draws, by their heading in the help. */
export const LOOK_FLAGS = {
  Look: [
    'look',
    ...LOOK_KEYS.filter(
      (name) => ![...THUMBNAIL_KEYS, ...MAP_KEYS, ...ANIMATION_KEYS, 'page', 'dither'].includes(name),
    ),
  ] as Key[],
  Thumbnails: THUMBNAIL_KEYS,
  'Maps and scenes': MAP_KEYS,
  Menus: ['page'] as Key[],
  Animation: ANIMATION_KEYS,
};

/** The `Look` heading of a command that draws in one look. */
export const SINGLE_LOOK_FLAGS = [
  ['look', '--look <name>', 'start from this look of the config file'] as const,
  ...LOOK_FLAGS.Look.slice(1),
];

/** The values that some keys have, without the keys that have none. */
export function pick(options: Options, keys: readonly Key[]): Options {
  return Object.fromEntries(keys.filter((name) => options[name] !== undefined).map((name) => [name, options[name]]));
}
