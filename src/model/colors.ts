/** The index that stands for "nothing drawn" in every image. Its colour, dark red, leaks into filtered edges. */
export const TRANSPARENT = 1;

export const SHADE_TABLE_BYTES = 32 * 256;
export const BLEND_TABLE_BYTES = 256 * 256;

/** A palette with the game's lookup tables. A table that was not supplied is computed on first use. */
export class Colors {
  /** 256 entries of R, G, B, A, with `TRANSPARENT` at alpha 0. */
  readonly palette = new Uint8Array(1024);
  private shadeTable: Uint8Array | undefined;
  private blendTable: Uint8Array | undefined;
  private waterTable: Uint8Array | undefined;
  private greyTable: Uint8Array | undefined;

  /** `rgb` is 256 entries of R, G, B. */
  constructor(rgb: Uint8Array, tables: { shade?: Uint8Array; blend?: Uint8Array } = {}) {
    for (let index = 0; index < 256; index++) {
      this.palette.set(rgb.subarray(index * 3, index * 3 + 3), index * 4);
      this.palette[index * 4 + 3] = index === TRANSPARENT ? 0 : 255;
    }
    // Plain copies: one class of array keeps the loops that read them monomorphic.
    this.shadeTable = tables.shade && new Uint8Array(tables.shade);
    this.blendTable = tables.blend && new Uint8Array(tables.blend);
  }

  /** SHD: `shade[row * 256 + color]`, from black in row 0, through about unchanged in row 15, to brightest. */
  get shade(): Uint8Array {
    this.shadeTable ??= computeShadeTable(this.palette);
    return this.shadeTable;
  }

  /** ALP: `blend[a * 256 + b]` is the even mix of two colours. A mod's own table need not be symmetric. */
  get blend(): Uint8Array {
    this.blendTable ??= computeBlendTable(this.palette);
    return this.blendTable;
  }

  /** BLUE: `water[color]` is the colour as seen under water. */
  get water(): Uint8Array {
    this.waterTable ??= computeWaterTable(this.palette);
    return this.waterTable;
  }

  /** `grey[color]` is the colour without its hue. */
  get grey(): Uint8Array {
    this.greyTable ??= computeGreyTable(this.palette);
    return this.greyTable;
  }
}

/** LHT: `light[row * 256 + color]`, from unchanged in row 0 to twice as bright. Only explosions use it. */
export function computeLightTable(palette: Uint8Array): Uint8Array {
  const near = gameColorFinder(palette);
  return Uint8Array.from({ length: SHADE_TABLE_BYTES }, (_, at) => {
    const lit = (channel: number): number =>
      Math.min(255, Math.trunc(palette[(at & 255) * 4 + channel] * (1 + (at >> 8) * (1 / 30))));
    return near(lit(0), lit(1), lit(2));
  });
}

/** The game's interface has a palette of its own. A colour of it becomes the first entry that is nearest, channel by channel. */
export function interfaceColor({ palette }: Colors, rgb: ArrayLike<number>): number {
  let [nearest, least] = [0, Infinity];
  for (let index = 0; index < 256; index++) {
    let distance = 0;
    for (let channel = 0; channel < 3; channel++) distance += Math.abs(palette[index * 4 + channel] - rgb[channel]);
    if (distance < least) [nearest, least] = [index, distance];
  }
  return nearest;
}

function computeShadeTable(palette: Uint8Array): Uint8Array {
  const near = gameColorFinder(palette);
  const table = new Uint8Array(SHADE_TABLE_BYTES);
  // The factor is summed, not multiplied: the rounding error changes one byte of the stock table.
  for (let row = 0, factor = 0; row < 32; row++, factor += 0.06875) {
    const lit = (at: number): number => Math.min(255, Math.trunc(palette[at] * factor));
    for (let c = 0; c < 256; c++) table[row * 256 + c] = near(lit(c * 4), lit(c * 4 + 1), lit(c * 4 + 2));
  }
  return table;
}

function computeBlendTable(palette: Uint8Array): Uint8Array {
  const near = gameColorFinder(palette);
  const mix = (a: number, b: number, channel: number): number =>
    (palette[a * 4 + channel] + palette[b * 4 + channel]) >> 1;
  const table = new Uint8Array(BLEND_TABLE_BYTES);
  for (let a = 0; a < 256; a++) {
    table[a * 256 + a] = a;
    for (let b = 0; b < a; b++) {
      table[a * 256 + b] = near(mix(a, b, 0), mix(a, b, 1), mix(a, b, 2));
      table[b * 256 + a] = table[a * 256 + b];
    }
  }
  return table;
}

function computeWaterTable(palette: Uint8Array): Uint8Array {
  const near = gameColorFinder(palette);
  return Uint8Array.from({ length: 256 }, (_, c) =>
    near(palette[c * 4] >> 1, palette[c * 4 + 1] >> 1, (palette[c * 4 + 2] >> 1) + 50),
  );
}

function computeGreyTable(palette: Uint8Array): Uint8Array {
  const near = gameColorFinder(palette);
  return Uint8Array.from({ length: 256 }, (_, c) => {
    const mean = Math.trunc((palette[c * 4] + palette[c * 4 + 1] + palette[c * 4 + 2]) / 3);
    return near(mean, mean, mean);
  });
}

/** The game's search for a colour, which looks only among entries of about the same brightness. */
function gameColorFinder(palette: Uint8Array): (red: number, green: number, blue: number) => number {
  const brightness = Int32Array.from(
    { length: 256 },
    (_, c) => palette[c * 4] + palette[c * 4 + 1] + palette[c * 4 + 2],
  );
  const order = Uint8Array.from({ length: 256 }, (_, index) => index);
  // This exchange sort is not stable, and its order decides between entries of one colour.
  for (let i = 0; i < 256; i++) {
    for (let j = i + 1; j < 256; j++) {
      if (brightness[order[i]] > brightness[order[j]]) [order[i], order[j]] = [order[j], order[i]];
    }
  }

  // For each brightness, the place in that order of the first entry that is not too dark for it.
  const starts = new Uint16Array(3 * 256);
  for (let wanted = 0, i = 0; wanted < starts.length; wanted++) {
    while (i < 256 && brightness[order[i]] < wanted - 40) i++;
    starts[wanted] = i;
  }

  return (red, green, blue) => {
    const wanted = red + green + blue;
    let nearest = -1;
    let least = Infinity;
    for (let i = starts[wanted]; i < 256; i++) {
      const index = order[i];
      if (brightness[index] > wanted + 40) return nearest < 0 ? index : nearest;
      const r = palette[index * 4] - red;
      const g = palette[index * 4 + 1] - green;
      const b = palette[index * 4 + 2] - blue;
      const distance = r * r + g * g + b * b;
      if (distance < least) {
        least = distance;
        nearest = index;
      }
    }
    return nearest < 0 ? order[0] : nearest;
  };
}
