// The sprites of effects, fog and sight, under the names by which the game asks for them.

import { type GafEntrySpec, type GafFrameSpec, writeGaf } from '../writers/gaf.js';
import { ease, length, mix, rough } from './map/land.js';
import type { Files } from './mod.js';
import { type Ink, indexOf, paletteFile, type Ramp, TEAM_INKS } from './palette.js';
import { noise } from './patterns.js';
import { paintFrame } from './textures.js';

const KEY = 9;

/** A square frame with its origin in the middle. `inkAt` takes offsets from there. */
function centered(radius: number, inkAt: (x: number, y: number) => Ink | undefined): GafFrameSpec {
  const frame = paintFrame(2 * radius + 1, 2 * radius + 1, (x, y) => {
    const ink = inkAt(x - radius, y - radius);
    return ink ? indexOf(ink) : KEY;
  });
  return { ...frame, key: KEY, originX: radius, originY: radius, storage: 'rle', ticks: 2 };
}

/** `time` runs from just over 0 to 1. */
const animation = (name: string, count: number, frameAt: (time: number) => GafFrameSpec): GafEntrySpec => ({
  name,
  loops: false,
  frames: Array.from({ length: count }, (_, at) => frameAt((at + 1) / count)),
});

/** The dark spot that the game puts under a projectile. */
function shadow(): GafEntrySpec {
  const radius = 5;
  const isInside = (x: number, y: number): boolean => (x - radius) ** 2 + 2 * (y - radius) ** 2 <= radius ** 2 + 2;
  const spot = paintFrame(2 * radius + 1, 2 * radius + 1, (x, y) => (isInside(x, y) ? 0 : KEY));
  return { name: 'shadow', frames: [{ ...spot, key: KEY, originX: radius, originY: radius, storage: 'rle' }] };
}

/** From white heat, through orange and red, to soot. */
export function fireInk(heat: number): Ink {
  if (heat > 1.05) return ['gray', 15];
  return heat > 0.22 ? ['flame', mix(3, 15, heat)] : ['rust', mix(1.5, 16, Math.max(0, heat))];
}

/** Billows that swell, cool from the outside in, and burn through. */
const fireball = (name: string, radius: number, count: number, seed: number): GafEntrySpec =>
  animation(name, count, (time) => {
    const size = radius * mix(0.3, 0.8, Math.sqrt(time));
    return centered(radius, (x, y) => {
      const [u, v] = [x / size, (y + time * radius * 0.15) / size];
      const billow = rough(u * 16 + 90, v * 16 + time * 9 + 90, 9, seed);
      const depth = 1 - length(u, v) + 0.3 * billow;
      if (depth < 0 || billow + 0.75 < ease(0.5, 1.05, time) * 1.3 * Math.min(1, depth + 0.5)) return undefined;
      return fireInk(Math.sqrt(depth) * mix(1.55, 0.35, time) + 0.36 * billow - 0.12);
    });
  });

/** A ring of spray that spreads and thins. */
const splash = (name: string, radius: number, ramp: Ramp): GafEntrySpec =>
  animation(name, 10, (time) =>
    centered(radius, (x, y) => {
      const out = length(x, y * 1.2) / (radius * Math.sqrt(time)) + 0.16 * rough(x + 90, y + 90, 5, 3);
      const density = 1.5 - Math.abs(out - 0.62) * mix(2.4, 5, time) - time * 0.9;
      return density > noise(x, y) ? [ramp, 12 + 4 * density] : undefined;
    }),
  );

/** A puff that is lit from the upper left, and frays as it grows. */
const smoke = (name: string, level: number): GafEntrySpec =>
  animation(name, 12, (time) => {
    const size = mix(2.5, 12, Math.sqrt(time));
    return centered(14, (x, y) => {
      const depth = 1 - length(x, y) / size + 0.3 * rough(x + 90, y + 90 + time * 8, 6, level);
      return depth > time * 0.55 * noise(x, y, level)
        ? ['gray', level + 2 * depth - (1.6 * (x + y)) / size]
        : undefined;
    });
  });

const flame = animation('flamestream', 20, (time) =>
  centered(12, (x, y) => {
    const depth = 1 - length(x, y) / mix(2.5, 10, time) + 0.25 * rough(x + 90, y + 90 + time * 20, 4, 2);
    return depth > 0 ? fireInk(0.75 + 0.6 * depth - 0.5 * time) : undefined;
  }),
);

const shell = (name: string, radius: number, ramp: Ramp): GafEntrySpec =>
  animation(name, 2, (time) =>
    centered(radius, (x, y) => {
      const out = length(x, y) / (radius + 0.5 * time);
      return out < 1 ? [ramp, 17 - 9 * out] : undefined;
    }),
  );

/** A mark on the minimap for each player. */
const logo = (name: string, radius: number): GafEntrySpec => ({
  name,
  frames: TEAM_INKS.map((ink) =>
    centered(radius, (x, y) => (Math.max(Math.abs(x), Math.abs(y)) < radius ? ink : ['gray', 0])),
  ),
});

/** A frame for each set of a tile's corners but none and all. The edge between the corners is ragged. */
function fog(name: string, variant: number): GafEntrySpec {
  const frames = Array.from({ length: 14 }, (_, frame): GafFrameSpec => {
    const corner = (bit: number): number => ((frame + 1) >> bit) & 1;
    const tile = paintFrame(32, 32, (x, y) => {
      const [across, down] = [(x + 0.5) / 32, (y + 0.5) / 32];
      const cover = mix(mix(corner(0), corner(1), across), mix(corner(2), corner(3), across), down);
      return cover > mix(0.35, 0.65, noise(x, y, variant)) ? 0 : KEY;
    });
    // The game dims only with frames that are stored raw.
    return { ...tile, key: KEY, storage: name === 'Gray' ? 'raw' : 'rle' };
  });
  return { name: `${name}${variant}`, frames };
}

/** A pixel for each square of 32 that a unit sees, from 160 pixels up. */
const sight: GafEntrySpec = {
  name: 'vismask',
  frames: Array.from({ length: 10 }, (_, at) =>
    centered(at + 5, (x, y) => (length(x, y) < at + 5.4 ? ['gray', 15] : undefined)),
  ),
};

/** The interface has the colours of the palette, but for those that the game takes for its marks. */
function interfacePalette(): Uint8Array {
  const colors = paletteFile();
  for (const [entry, rgb] of Object.entries({ 10: [85, 255, 85], 12: [255, 85, 85], 14: [255, 255, 85] })) {
    colors.set(rgb, Number(entry) * 4);
  }
  return colors;
}

export function effectFiles(): Files {
  const sizes = { explosion: 22, explode2: 26, explode3: 34, explode4: 16, explode5: 10, nuke1: 56 };
  return {
    'palettes/GUIPAL.PAL': interfacePalette(),
    'anims/fog.gaf': writeGaf(['Black', 'Gray'].flatMap((name) => [1, 2, 3, 4].map((variant) => fog(name, variant)))),
    'anims/vismasks.gaf': writeGaf([sight]),
    'anims/fx.gaf': writeGaf([
      shadow(),
      ...Object.entries(sizes).map(([name, radius], seed) => fireball(name, radius, 6 + (radius >> 2), seed)),
      ...[splash('h2oboom2', 24, 'cyan'), splash('lavasplash', 18, 'flame')],
      ...[smoke('smoke 1', 11), smoke('smoke 2', 2), flame],
      ...[shell('cannonshell', 3, 'flame'), shell('plasmasm', 2, 'cyan')],
      ...[shell('plasmamd', 3, 'cyan'), shell('ultrashell', 5, 'purple')],
      ...[logo('radlogo', 2), logo('nuclogo', 3)],
    ]),
  };
}
