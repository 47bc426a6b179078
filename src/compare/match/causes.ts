// What drew the pixels that differ from a screenshot, and how their colours differ.

import type { LoadedSubject } from '../../assets/subject.js';
import { colorText } from '../../diagnostics/words.js';
import type { Picture, Point } from '../../formats/picture.js';
import { TRANSPARENT } from '../../model/colors.js';
import { explain, type FaceSample } from '../../render/explain.js';
import type { Look } from '../../render/look.js';
import { pixelColor } from '../differences.js';
import { type Drawing, type Field, UNCOUNTED } from './field.js';

/** A subject laid on a screenshot. `look` gives `drawing`. */
export interface Laid {
  subject: LoadedSubject;
  look: Look;
  drawing: Drawing;
  field: Field;
  hotspot: Point;
}

/** These and the next two are part of `match --json`, so no field may be renamed. */
export interface ColorChange {
  /** As `#rrggbb`. */
  ours: string;
  theirs: string;
  pixels: number;
}

export interface UnequalPart {
  /** Null where an effect painted a pixel that no face did. */
  piece: string | null;
  /** Null for faces of a flat colour. */
  texture: string | null;
  /** How many differ, of the `drawn` that count. */
  pixels: number;
  drawn: number;
  changes: ColorChange[];
}

export interface Unequal {
  /** Most pixels first. They add up to all that differ. */
  parts: UnequalPart[];
  changes: ColorChange[];
}

const MOST_CHANGES = 8;
const MOST_CHANGES_OF_PART = 3;

export function unequalPixels({ subject, look, drawing, field, hotspot }: Laid, screenshot: Picture): Unequal {
  const { drawn, equal } = field.agreement(drawing, hotspot);
  if (equal === drawn) return { parts: [], changes: [] };
  const { at: provenanceAt } = explain(subject, look);
  const { width, pixels } = drawing;
  const parts = new Map<string, Pick<UnequalPart, 'piece' | 'texture' | 'drawn'> & { changes: string[] }>();
  const text = (color: number): string => colorText([color >>> 24, (color >>> 16) & 255, (color >>> 8) & 255]);
  pixels.forEach((index, at) => {
    const [column, row] = [at % width, Math.floor(at / width)];
    const [x, y] = [hotspot.x - drawing.hotspot.x + column, hotspot.y - drawing.hotspot.y + row];
    if (index === TRANSPARENT || field.at(x, y) === UNCOUNTED) return;
    const sample = chiefOf(provenanceAt(column, row).samples);
    const piece = sample ? `${sample.subject === subject.name ? '' : `${sample.subject}: `}${sample.piece}` : null;
    const texture = sample?.texture ?? null;
    const key = JSON.stringify([piece, texture]);
    const part = parts.get(key) ?? { piece, texture, drawn: 0, changes: [] };
    parts.set(key, part);
    part.drawn++;
    if (field.at(x, y) === field.colorOf[index]) return;
    part.changes.push(`${text(pixelColor(drawing, at))} ${text(pixelColor(screenshot, y * field.width + x))}`);
  });

  const wrong = [...parts.values()].filter(({ changes }) => changes.length > 0);
  return {
    parts: wrong
      .sort((a, b) => b.changes.length - a.changes.length)
      .map(({ piece, texture, drawn, changes }) => ({
        piece,
        texture,
        pixels: changes.length,
        drawn,
        changes: commonest(changes, MOST_CHANGES_OF_PART),
      })),
    changes: commonest(
      wrong.flatMap(({ changes }) => changes),
      MOST_CHANGES,
    ),
  };
}

/** An anti-aliased pixel goes to the piece and texture that most of its samples have. */
function chiefOf(samples: readonly FaceSample[]): FaceSample | undefined {
  const likes = ({ piece, texture }: FaceSample): number =>
    samples.filter((other) => other.piece === piece && other.texture === texture).length;
  return samples.toSorted((a, b) => likes(b) - likes(a))[0];
}

function commonest(changes: readonly string[], most: number): ColorChange[] {
  const counts = new Map<string, number>();
  for (const change of changes) counts.set(change, (counts.get(change) ?? 0) + 1);
  return [...counts]
    .sort(([, a], [, b]) => b - a)
    .slice(0, most)
    .map(([change, pixels]) => ({ ours: change.split(' ')[0], theirs: change.split(' ')[1], pixels }));
}
