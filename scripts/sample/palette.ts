export type Rgb = readonly [number, number, number];

export const RAMP_LENGTH = 16;

/** Colours that each ramp passes through, evenly spaced from dark to bright. Ramp n fills row n + 1 of the palette. */
const RAMPS = {
  gray: ['060607', '4c4d50', '9fa0a2', 'ffffff'],
  steel: ['080b11', '3a475a', '8496ab', 'e6f0f8'],
  sand: ['120d07', '5c4a2e', 'b39b68', 'faf0cc'],
  rust: ['100705', '4e2a1a', '96603c', 'e0b48c'],
  olive: ['080b06', '353f25', '737f50', 'ccd4a0'],
  blue: ['03061c', '10308f', '2c6cf0', 'a8d0ff'],
  cyan: ['02121a', '0c5c7c', '30b8e0', 'd8fcff'],
  sea: ['040836', '182858', '40587e', '7c88b4'],
  purple: ['12041c', '4c187c', '9c48d8', 'f0ccff'],
  green: ['021404', '10661c', '38c040', 'c0ffa8'],
  red: ['1c0606', '7c1a18', 'e03428', 'ffb0a0'],
  flame: ['280c02', 'a03c08', 'fc8c1c', 'fff8c0'],
  amber: ['181002', '6c4c04', 'c08c04', 'ffd840'],
  stone: ['0b0a09', '44413c', '8c877c', 'dcd8cc'],
} as const;

export type Ramp = keyof typeof RAMPS;

/** A colour as a painter names it. Levels run from 0, nearly black, to 15. */
export type Ink = readonly [ramp: Ramp, level: number];

const MISSING_TEXTURE_INDEX = 0xd1;

/** Ramps are stored brightest first, which puts the green one where the game looks for its construction colours. */
export function indexOf([ramp, level]: Ink): number {
  const row = Object.keys(RAMPS).indexOf(ramp) + 1;
  const clamped = Math.min(RAMP_LENGTH - 1, Math.max(0, Math.round(level)));
  return (row + 1) * RAMP_LENGTH - 1 - clamped;
}

const channels = (part: (channel: number) => number): Rgb => [part(0), part(1), part(2)];

export function rampColor([ramp, level]: Ink): Rgb {
  const stops = RAMPS[ramp].map((hex) => Buffer.from(hex, 'hex'));
  const levelsPerStop = (RAMP_LENGTH - 1) / (stops.length - 1);
  const stop = Math.min(stops.length - 2, Math.floor(level / levelsPerStop));
  const mix = level / levelsPerStop - stop;
  return channels((c) => Math.round(stops[stop][c] * (1 - mix) + stops[stop + 1][c] * mix));
}

/** The rows around the ramps: the primaries at half and at full strength, then greys that help the colour tables. */
function outerColor(index: number): Rgb {
  const primary = (strength: number): Rgb => channels((c) => ((index >> c) & 1) * strength);
  if (index < 8) return primary(128);
  if (index > 248) return primary(255);
  return channels(() => (index < RAMP_LENGTH ? (index - 7) * 14 : (index - 231) * 14));
}

/** PALETTE.PAL. White appears twice, as some of the game's own colours do. */
export function paletteFile(): Uint8Array {
  const colors = Array.from({ length: 256 }, (_, index) => outerColor(index));
  for (const ramp of Object.keys(RAMPS) as Ramp[]) {
    for (let level = 0; level < RAMP_LENGTH; level++) colors[indexOf([ramp, level])] = rampColor([ramp, level]);
  }
  colors[MISSING_TEXTURE_INDEX] = [255, 191, 0];
  return Uint8Array.from(colors.flatMap((color) => [...color, 0]));
}

/** The ten player colours: blue, red, white, green, navy, purple, yellow, black, light blue and tan. */
export const TEAM_INKS: readonly Ink[] = [
  ['blue', 10],
  ['red', 9],
  ['gray', 14],
  ['green', 9],
  ['blue', 5],
  ['purple', 9],
  ['amber', 14],
  ['gray', 3],
  ['cyan', 12],
  ['rust', 13],
];
