import { strToU8, unzlibSync } from 'fflate';
import type { ComponentChildren, JSX } from 'preact';
import { colorText, indexText } from '../../diagnostics/words.js';
import type { Point } from '../../formats/picture.js';

interface ReadoutProps {
  cursor: Point | undefined;
  /** What drew the pixel. */
  notes: string[];
  /** What to say while there is no cursor. */
  hint?: ComponentChildren;
  /** `Swatch`es. */
  children?: ComponentChildren;
}

/** Describes the pixel under a viewer's cursor. Its height is fixed, so that pointing never moves the page. */
export function Readout({ cursor, notes, hint, children }: ReadoutProps): JSX.Element {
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
          {hint || 'Point at a pixel, or focus the picture and use the arrow keys (with Shift, ten at a time).'}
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

export interface PixelValue {
  /** `#rrggbb`, or `#rrggbbaa` unless it is opaque. */
  color: string;
  index?: number;
}

interface Pixels {
  /** Undefined outside the picture. */
  at(x: number, y: number): PixelValue | undefined;
}

const SIGNATURE_BYTES = 8;

export const bytesOf = (base64: string): Uint8Array => strToU8(atob(base64), true);

/**
 * Reads a PNG from `encodePng`, whose rows lie unfiltered in one chunk. A canvas would not do: it knows no indices,
 * rounds the colours of translucent pixels, and gives noise in browsers that guard against fingerprinting.
 */
export function readPixels(png: Uint8Array): Pixels {
  const { IHDR, PLTE, tRNS, IDAT } = chunksOf(png);
  const [width, height] = [uint32At(IHDR, 0), uint32At(IHDR, 4)];
  const rows = unzlibSync(IDAT);
  const pixelBytes = PLTE ? 1 : 4;
  return {
    at(x, y) {
      if (x < 0 || x >= width || y < 0 || y >= height) return undefined;
      const at = y * (width * pixelBytes + 1) + 1 + x * pixelBytes;
      if (!PLTE) return { color: colorAt(rows, at, rows[at + 3]) };
      const index = rows[at];
      return { color: colorAt(PLTE, index * 3, tRNS?.[index] ?? 255), index };
    },
  };
}

const uint32At = (bytes: Uint8Array, at: number): number => new DataView(bytes.buffer, bytes.byteOffset).getUint32(at);

function colorAt(bytes: Uint8Array, at: number, alpha: number): string {
  return colorText([...bytes.subarray(at, at + 3), ...(alpha === 255 ? [] : [alpha])]);
}

function chunksOf(png: Uint8Array): Record<string, Uint8Array> {
  const chunks: Record<string, Uint8Array> = {};
  for (let at = SIGNATURE_BYTES; at < png.length; at += uint32At(png, at) + 12) {
    chunks[String.fromCharCode(...png.subarray(at + 4, at + 8))] = png.subarray(at + 8, at + 8 + uint32At(png, at));
  }
  return chunks;
}
