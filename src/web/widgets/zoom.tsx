import type { JSX } from 'preact';
import { Choice, type Option } from './controls.js';

export type Zoom = number | 'fit';

/** The nearest scale at which each pixel covers whole pixels of the screen, also on one that is set to 125%. */
export const crispScale = (zoom: number): number => Math.max(1, Math.round(zoom * devicePixelRatio)) / devicePixelRatio;

interface ZoomChoiceProps {
  steps?: readonly number[];
  value: Zoom;
  onChange(zoom: Zoom): void;
}

export function ZoomChoice({ steps = [1, 2, 4, 8, 16], value, onChange }: ZoomChoiceProps): JSX.Element {
  const options: Option<Zoom>[] = [['fit', 'Fit'], ...steps.map((step) => [step, `${step}×`] as const)];
  return <Choice label="Zoom" options={options} value={value} onChange={onChange} />;
}
