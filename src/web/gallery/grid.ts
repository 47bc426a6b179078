import { crispScale, type Zoom } from '../widgets/zoom.js';
import type { Card } from './cards.js';

/** The style sizes the cards and pictures from these. */
export function zoomGrid(grid: HTMLElement, zoom: Zoom): void {
  grid.classList.toggle('zoomed', zoom !== 'fit');
  grid.style.setProperty('--dot', `${1 / devicePixelRatio}px`);
  grid.style.setProperty('--zoom', zoom === 'fit' ? null : `${crispScale(zoom)}px`);
}

export function focusCard(card: Card | undefined): void {
  card?.element.querySelector<HTMLElement>('.stage')?.focus();
}

/** The card that a plain click opens. With a modifier key, a click on a picture is left to the browser. */
export function clickedCard(event: MouseEvent, shown: Card[]): Card | undefined {
  if (event.ctrlKey || event.metaKey || event.shiftKey || event.altKey) return undefined;
  const element = (event.target as Element).closest('.stage, h3')?.closest('.card');
  return shown.find((card) => card.element === element);
}

/** Moves the focus from card to card with the arrow keys, Home and End. */
export function walkGrid(event: KeyboardEvent, shown: Card[]): void {
  const element = (event.target as Element).closest('.card');
  const at = shown.findIndex((card) => card.element === element);
  if (at < 0 || event.altKey || event.ctrlKey || event.metaKey) return;
  const columns = getComputedStyle(shown[at].element.parentElement as Element).gridTemplateColumns.split(' ').length;
  const last = shown.length - 1;
  const steps = { ArrowLeft: -1, ArrowRight: 1, ArrowUp: -columns, ArrowDown: columns, Home: -last, End: last };
  if (!(event.key in steps)) return;
  event.preventDefault();
  focusCard(shown[Math.max(0, Math.min(last, at + steps[event.key as keyof typeof steps]))]);
}
