import type { ComponentChildren, JSX } from 'preact';
import { indexText } from '../../diagnostics/words.js';
import type { Point } from '../../formats/picture.js';
import type { PixelValue } from './png-pixels.js';

interface ReadoutProps {
  cursor: Point | undefined;
  /** What drew the pixel. */
  notes: string[];
  /** `Swatch`es. */
  children?: ComponentChildren;
}

/** Tells of the pixel under a viewer's cursor. Its height is fixed, so that pointing never moves the page. */
export function Readout({ cursor, notes, children }: ReadoutProps): JSX.Element {
  return (
    <div class="readout" role="status">
      {cursor ? (
        <>
          <p class="readout-values">
            <b>{`${cursor.x},${cursor.y}`}</b> {children}
          </p>
          {notes.map((note) => (
            <p key={note}>{note}</p>
          ))}
        </>
      ) : (
        <p class="readout-hint">
          Point at a pixel, or focus the picture and use the arrow keys (with Shift, ten at a time).
        </p>
      )}
    </div>
  );
}

/** A pixel's colour and index; `value` is undefined outside its picture. */
export function Swatch({ label, value }: { label?: string; value: PixelValue | undefined }): JSX.Element {
  return (
    <span class="readout-value">
      <i class="swatch" style={{ '--color': value?.color ?? 'transparent' }} />
      {label && <span class="readout-label">{label}</span>} {value ? wordsFor(value) : 'outside the picture'}{' '}
    </span>
  );
}

function wordsFor({ color, index }: PixelValue): string {
  const shade = color.length > 7 && color.endsWith('00') ? 'transparent' : color;
  return index === undefined ? shade : `index ${index} (${indexText(index)}) ${shade}`;
}
