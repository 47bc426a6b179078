import type { JSX } from 'preact';
import { useMemo } from 'preact/hooks';
import type { Point } from '../../../formats/picture.js';
import { bytesOf, readPixels } from '../../widgets/png-pixels.js';
import { Readout, Swatch } from '../../widgets/readout.js';
import type { Frame } from '../protocol.js';
import { useAnswer } from './requests.js';
import { urlOf } from './view.js';

interface PixelReadoutProps {
  subject: { name: string; kind: string };
  frame: Frame | undefined;
  version: string | undefined;
  /** From the picture's top left corner. */
  pixel: Point | undefined;
}

export function PixelReadout({ subject: { name, kind }, frame, version, pixel }: PixelReadoutProps): JSX.Element {
  const png = pixel && frame?.png;
  const pixels = useMemo(() => (png ? readPixels(bytesOf(png)) : undefined), [png]);
  const value = pixel && pixels?.at(pixel.x, pixel.y);
  const url = value && urlOf('/pixel.json', { name, kind, ...frame?.look, ...pixel });
  const answer = useAnswer<{ notes: string[] }>(url, version);
  if (!value) {
    return (
      <p class="readout readout-hint">
        Drag to turn, and point at a pixel to see what drew it. With the picture in focus, the arrow keys turn and{' '}
        <kbd>Space</kbd> plays; after <kbd>Enter</kbd> they point instead, until <kbd>Esc</kbd>.
      </p>
    );
  }
  return (
    <Readout cursor={pixel} notes={answer?.error ? [answer.error] : (answer?.data?.notes ?? [])}>
      <Swatch value={value} />
    </Readout>
  );
}
