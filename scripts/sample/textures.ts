import { type GafEntrySpec, type GafFrameSpec, writeGaf } from '../writers/gaf.js';
import type { Material } from './materials.js';
import { type Ink, indexOf, TEAM_INKS } from './palette.js';

/** A material, painted for faces of one size in one light. */
interface Swatch {
  material: Material;
  width: number;
  height: number;
  /** Levels to add to every texel. */
  tone: number;
}

const TICKS_PER_FRAME = 3;

export function paintFrame(width: number, height: number, indexAt: (x: number, y: number) => number): GafFrameSpec {
  const pixels = Uint8Array.from({ length: width * height }, (_, i) => indexAt(i % width, Math.floor(i / width)));
  return { width, height, pixels };
}

/** The game never shows a texture's last column and row, so a spare of each puts one texel on each pixel. */
function paintSwatch({ material, width, height, tone }: Swatch, ink: Ink, frame: number): GafFrameSpec {
  return paintFrame(width + 1, height + 1, (x, y) => {
    const texel = { x: Math.min(x, width - 1), y: Math.min(y, height - 1), width, height, frame };
    const paint = material.pattern?.(texel) ?? 0;
    const [ramp, level] = typeof paint === 'number' ? [ink[0], ink[1] + paint] : paint;
    return indexOf([ramp, Math.max(1, level + tone)]);
  });
}

function framesOf(swatch: Swatch): GafFrameSpec[] {
  const { team, frames, ink } = swatch.material;
  if (team) return TEAM_INKS.map((teamInk) => paintSwatch(swatch, teamInk, 0));
  if (!frames) return [paintSwatch(swatch, ink, 0)];
  return Array.from({ length: frames }, (_, i) => ({ ...paintSwatch(swatch, ink, i), ticks: TICKS_PER_FRAME }));
}

function fileOf({ team, glows }: Material): string {
  if (team) return 'textures/logos.gaf';
  return glows ? 'textures/lights.gaf' : 'textures/surfaces.gaf';
}

/** Collects the textures that models ask for. */
export class TextureSet {
  private readonly swatches = new Map<string, Swatch>();

  /** As in `steel12x8c`. The last letter is the tone: `a` is the lightest. */
  nameFor(swatch: Swatch): string {
    const { material, width, height, tone } = swatch;
    const name = `${material.name}${width}x${height}${String.fromCharCode('a'.charCodeAt(0) - tone)}`;
    this.swatches.set(name, swatch);
    return name;
  }

  files(): Record<string, Uint8Array> {
    const entries: Record<string, GafEntrySpec[]> = {};
    for (const [name, swatch] of [...this.swatches].sort(([a], [b]) => (a < b ? -1 : 1))) {
      const file = fileOf(swatch.material);
      entries[file] ??= [];
      entries[file].push({ name, frames: framesOf(swatch) });
    }
    return Object.fromEntries(Object.entries(entries).map(([file, list]) => [file, writeGaf(list)]));
  }
}
