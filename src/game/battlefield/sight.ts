// What one player can see: the grid of squares that are lit or explored, and the units and features that show.

import type { SpriteFrame, SpritePart } from '../../formats/gaf.js';
import type { Vector } from '../../model/vector.js';
import type { Box } from '../../raster/box.js';
import { boxBetween, contains } from '../../raster/box.js';
import { penAt, positionOf } from './drawing.js';
import type { PlacedFeature } from './features.js';
import type { Footing, Ground, Stance } from './ground.js';

const SQUARE = 32;

/** Rows of squares from the map's top left, with `#` for yes. */
type Rows = readonly string[];

export interface Fog {
  viewer: number;
  /** Without it, the viewer's units light the squares around them. */
  lit?: Rows;
  /** Without it, all is explored. */
  explored?: Rows;
  dithered?: boolean;
  /** The game's Permanent line of sight: all that is explored is in sight. */
  permanent?: boolean;
}

/** A unit, as far as seeing and being seen go. */
export interface Looker {
  team: number;
  stance: Stance;
  footing: Footing;
  cloaked: boolean;
}

/** The squares of one row of the grid are worked out when it is first asked about, so only those in view cost time. */
class Squares {
  private readonly rows = new Map<number, Uint8Array>();
  private stamps: readonly Stamp[] | undefined;

  constructor(
    private readonly grid: Box,
    private readonly given: Rows,
    private readonly findStamps: () => readonly Stamp[],
  ) {}

  has(column: number, row: number): boolean {
    return (this.rows.get(row) ?? this.fill(row))[column - this.grid.left] === 1;
  }

  private fill(row: number): Uint8Array {
    const { left, width } = this.grid;
    const squares = new Uint8Array(width);
    const text = this.given[row] ?? '';
    for (let column = 0; column < text.length; column++) squares[column - left] = Number(text[column] === '#');
    this.stamps ??= this.findStamps();
    for (const { mask, column, row: middle } of this.stamps) {
      const y = row - middle + mask.originY;
      for (let x = 0; y >= 0 && y < mask.height && x < mask.width; x++) {
        if (mask.coverage[y * mask.width + x]) squares[column - mask.originX + x - left] = 1;
      }
    }
    this.rows.set(row, squares);
    return squares;
  }
}

interface Stamp {
  mask: SpritePart;
  column: number;
  row: number;
}

/** A plain has no edge, and this reaches past any view of it. */
const WHOLE_PLAIN = boxBetween(-4200, -4200, 4200, 4200);

export class Sight {
  readonly isDithered: boolean;
  private readonly grid: Box;
  private readonly lit: Squares;
  private readonly explored: Squares | undefined;
  private readonly own: readonly Looker[];

  /** `past` gives units where they stood earlier. What they saw there stays explored. */
  constructor(
    private readonly fog: Fog,
    private readonly ground: Ground,
    units: readonly Looker[],
    past: () => readonly Looker[],
    masks: () => readonly SpriteFrame[],
  ) {
    const stampsOf = (lookers: readonly Looker[]): Stamp[] =>
      lookers.flatMap((each) => (this.isOwn(each) ? stamp(each, masks(), ground.sea) : []));
    this.isDithered = fog.dithered ?? false;
    this.grid = gridOf(ground, fog);
    this.own = units.filter((unit) => this.isOwn(unit));
    const stamps = fog.lit ? [] : stampsOf(units);
    this.lit = new Squares(this.grid, fog.lit ?? [], () => stamps);
    // A battle asks in every tick what is lit, but only a picture needs all the past.
    this.explored =
      fog.explored && new Squares(this.grid, fog.explored, () => (fog.lit ? [] : stamps.concat(stampsOf(past()))));
  }

  isOwn({ team }: { team?: number }): boolean {
    return team === this.fog.viewer;
  }

  /** A square off the grid counts as the nearest one on it. */
  isExplored(column: number, row: number): boolean {
    return this.explored === undefined || this.holds(this.explored, column, row);
  }

  isLit(column: number, row: number): boolean {
    return this.fog.permanent || this.holds(this.lit, column, row);
  }

  sees(position: Vector): boolean {
    const { x, y } = penAt(position);
    const [column, row] = [Math.floor(x / SQUARE), Math.floor(y / SQUARE)];
    return (
      contains(this.grid, column, row) && (this.fog.permanent ? this.isExplored(column, row) : this.isLit(column, row))
    );
  }

  showsUnit(unit: Looker): boolean {
    if (this.isOwn(unit)) return true;
    if (unit.cloaked || (this.isSunk(unit) && !this.detects(unit))) return false;
    const { footprintX, footprintZ, top } = unit.footing;
    const { x, y, z } = unit.stance;
    return [x - 8 * footprintX, x + 8 * footprintX].some(
      (side) =>
        this.sees(positionOf({ x: side, y: y + top, z: z - 8 * footprintZ })) ||
        this.sees(positionOf({ x: side, y, z: z + 8 * footprintZ })),
    );
  }

  /** Whether a unit of the viewer's has it on radar or, if it is under water, on sonar. */
  detects(unit: Looker): boolean {
    const sense = this.isSunk(unit) ? 'sonar' : 'radar';
    const { x, z } = unit.stance;
    return this.own.some(({ stance, footing }) => Math.hypot(stance.x - x, stance.z - z) < footing[sense]);
  }

  showsFeature(feature: PlacedFeature): boolean {
    const { type, i, j } = feature;
    if (!type.hidesInFog || this.isOwn(feature)) return true;
    const y = this.ground.corner(i, j);
    const corner = (across: number, down: number): Vector =>
      positionOf({ x: 16 * (i + across), y, z: 16 * (j + down) });
    return this.sees(corner(0, 0)) || this.sees(corner(type.footprintX, type.footprintZ));
  }

  private isSunk({ stance, footing }: Looker): boolean {
    return Math.floor(stance.y) + footing.top < this.ground.sea;
  }

  private holds(squares: Squares, column: number, row: number): boolean {
    const { left, top, width, height } = this.grid;
    return squares.has(
      Math.max(left, Math.min(column, left + width - 1)),
      Math.max(top, Math.min(row, top + height - 1)),
    );
  }
}

/** On a plain, the rows that are given make the grid. */
function gridOf({ width, height }: Ground, { lit = [], explored = [] }: Fog): Box {
  if (width < Infinity) return boxBetween(0, 0, width >> 1, height >> 1);
  const longest = [...lit, ...explored].reduce((most, { length }) => Math.max(most, length), 0);
  return longest === 0 ? WHOLE_PLAIN : boxBetween(0, 0, longest, Math.max(lit.length, explored.length));
}

/** The first mask is for a unit that sees 160 pixels, and each of the others for 32 more. */
function stamp({ stance, footing }: Looker, masks: readonly SpriteFrame[], sea: number): Stamp[] {
  const frame = masks[Math.max(0, Math.min(masks.length - 1, Math.trunc(footing.sight / SQUARE) - 5))];
  const height = Math.max(Math.floor(stance.y), sea + 1);
  const column = Math.trunc(Math.floor(stance.x) / SQUARE);
  const row = Math.trunc(Math.floor(stance.z) / SQUARE) - Math.trunc(height / (2 * SQUARE));
  return (frame?.parts ?? []).map((mask) => ({ mask, column, row }));
}
