// What drew the pixels that differ from a screenshot, and how their colours differ.

import type { ModelSubject } from '../../assets/subject.js';
import { colorText } from '../../diagnostics/words.js';
import type { Point } from '../../formats/picture.js';
import type { Look } from '../../look/look.js';
import type { Template } from '../../raster/matching.js';
import { explain, type FaceSample } from '../../views/explain.js';
import { pixelColor } from '../compare/differences.js';
import type { Screenshot } from './screenshot.js';

/** A subject laid on a screenshot. `look` gives `template`. */
export interface Laid {
  subject: ModelSubject;
  look: Look;
  template: Template;
  screenshot: Screenshot;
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

export function unequalPixels({ subject, look, template, screenshot, hotspot }: Laid): Unequal {
  const { drawn, equal } = screenshot.agreement(template, hotspot);
  if (equal === drawn) return { parts: [], changes: [] };
  const { at: provenanceAt } = explain(subject, look);
  const parts = new Map<string, Pick<UnequalPart, 'piece' | 'texture' | 'drawn'> & { changes: string[] }>();
  const text = (color: number): string => colorText([color >>> 24, (color >>> 16) & 255, (color >>> 8) & 255]);
  screenshot.eachCounted(template, hotspot, (ours, theirs, isEqual) => {
    const sample = majorityOf(provenanceAt(ours % template.width, Math.floor(ours / template.width)).samples);
    const piece = sample ? `${sample.subject === subject.name ? '' : `${sample.subject}: `}${sample.piece}` : null;
    const texture = sample?.texture ?? null;
    const key = JSON.stringify([piece, texture]);
    const part = parts.get(key) ?? { piece, texture, drawn: 0, changes: [] };
    parts.set(key, part);
    part.drawn++;
    if (!isEqual)
      part.changes.push(`${text(pixelColor(template, ours))} ${text(pixelColor(screenshot.picture, theirs))}`);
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
function majorityOf(samples: readonly FaceSample[]): FaceSample | undefined {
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
