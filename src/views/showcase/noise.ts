// The noise that scenery is made of. Nothing here uses pow or exp, whose last bits differ between JavaScript engines.

export const clamp = (share: number): number => Math.max(0, Math.min(1, share));

/** Eases from 0 at `from` to 1 at `to`. */
export function ramp(from: number, to: number, value: number): number {
  const share = clamp((value - from) / (to - from));
  return share * share * (3 - 2 * share);
}

/** A number from 0 to 1 for each point of a grid. */
export function scatter(x: number, y: number): number {
  let bits = Math.imul(x, 0x2c1b3c6d) ^ Math.imul(y, 0x297a2d39);
  bits = Math.imul(bits ^ (bits >>> 15), 0x5bd1e995);
  return ((bits ^ (bits >>> 13)) & 0xffff) / 0xffff;
}

const SIDE = 256;

/** A square of noise that repeats. Looking a value up in it is many times as fast as summing its octaves. */
class Tile {
  private values: Float32Array | undefined;

  /** `shape` turns an octave's value, from −1 to 1, into its part of the sum. */
  constructor(
    private readonly seed: number,
    private readonly shape: (value: number, sumSoFar: number) => number,
  ) {}

  /** From 0 to 1, with features about 1 wide. */
  at(x: number, y: number): number {
    const values = this.values ?? this.fill();
    const u = x * 48 + 65536;
    const v = y * 48 + 65536;
    const column = u | 0;
    const row = v | 0;
    const left = column & (SIDE - 1);
    const right = (column + 1) & (SIDE - 1);
    const upper = (row & (SIDE - 1)) * SIDE;
    const lower = ((row + 1) & (SIDE - 1)) * SIDE;
    const above = values[upper + left] + (values[upper + right] - values[upper + left]) * (u - column);
    const below = values[lower + left] + (values[lower + right] - values[lower + left]) * (u - column);
    return above + (below - above) * (v - row);
  }

  private fill(): Float32Array {
    const sums = new Float32Array(SIDE * SIDE);
    for (let cells = 5, weight = 1; cells < SIDE / 2; cells = cells * 2 + 1, weight *= 0.5)
      this.addOctave(sums, cells, weight);
    let [least, most] = [Infinity, -Infinity];
    for (let at = 0; at < sums.length; at++) {
      least = Math.min(least, sums[at]);
      most = Math.max(most, sums[at]);
    }
    for (let at = 0; at < sums.length; at++) sums[at] = (sums[at] - least) / (most - least);
    this.values = sums;
    return sums;
  }

  /** Perlin's gradient noise. */
  private addOctave(sums: Float32Array, cells: number, weight: number): void {
    const stride = cells + 1;
    const [across, down] = [0, 1].map((part) =>
      Float32Array.from({ length: stride * stride }, (_, at) => {
        return (
          2 *
            scatter(
              ((at % stride) % cells) + this.seed * 1000,
              (Math.floor(at / stride) % cells) * 2 + part + cells * 999,
            ) -
          1
        );
      }),
    );
    for (let row = 0, at = 0; row < SIDE; row++) {
      const j = Math.floor((row * cells) / SIDE);
      const y = (row * cells) / SIDE - j;
      const easedY = y * y * (3 - 2 * y);
      for (let column = 0; column < SIDE; column++, at++) {
        const i = Math.floor((column * cells) / SIDE);
        const x = (column * cells) / SIDE - i;
        const easedX = x * x * (3 - 2 * x);
        const upper = j * stride + i;
        const lower = upper + stride;
        const above =
          (across[upper] * x + down[upper] * y) * (1 - easedX) +
          (across[upper + 1] * (x - 1) + down[upper + 1] * y) * easedX;
        const below =
          (across[lower] * x + down[lower] * (y - 1)) * (1 - easedX) +
          (across[lower + 1] * (x - 1) + down[lower + 1] * (y - 1)) * easedX;
        sums[at] += weight * this.shape(2 * (above + (below - above) * easedY), sums[at]);
      }
    }
  }
}

/** Soft and even, like clouds. */
export const CLOUDY = new Tile(1, (value) => value);

/** Sharp crests with smooth valleys between them, since each octave is weaker where those before it are low. */
export const RIDGED = new Tile(
  2,
  (value, sum) => (1 - Math.abs(value)) * (1 - Math.abs(value)) * Math.min(1, 0.45 + sum * 0.6),
);

/**
 * Round things strewn over a grid of unit cells, one in this share of them. Gives how far inside one a point is, as a
 * share of a cell, or 0.
 */
export function strewn(x: number, y: number, share: number): number {
  const column = Math.floor(x);
  const row = Math.floor(y);
  const chance = scatter(column, row);
  if (chance >= share) return 0;
  const size = chance / share;
  const radius = 0.14 + 0.3 * size * size;
  const across = x - column - 0.5 - (scatter(column + 91, row) - 0.5) * (1 - 2 * radius);
  const down = y - row - 0.5 - (scatter(column, row + 57) - 0.5) * (1 - 2 * radius);
  return Math.max(0, radius - Math.sqrt(across * across + down * down));
}
