import type { ComponentChildren, JSX } from 'preact';
import type { Point } from '../../../formats/picture.js';
import { type PixelValue, Readout, Swatch } from '../../widgets/readout.js';
import type { PixelNotes } from '../protocol.js';
import { useAnswer } from './requests.js';
import { usePage } from './state.js';
import { urlOf } from './view.js';

interface PixelReadoutProps {
  /** From the picture's top left corner. */
  pixel: Point | undefined;
  shownAs?: Point;
  /** If the page has the exact pixel itself. */
  value?: PixelValue;
  /** What to say while no pixel is pointed at. */
  children?: ComponentChildren;
}

/** Asks what drew a pixel. */
export function PixelReadout({ pixel, shownAs = pixel, value, children }: PixelReadoutProps): JSX.Element {
  const { answer, frame, drawn } = usePage();
  const url = pixel && urlOf('/pixel.json', { ...drawn, ...frame?.look, ...pixel });
  const { data, error } = useAnswer<PixelNotes>(url, answer?.version) ?? {};
  const color = value ?? data?.value;
  return (
    <Readout cursor={pixel && shownAs} notes={error ? [error] : (data?.notes ?? [])} hint={children}>
      {color && <Swatch value={color} />}
    </Readout>
  );
}
