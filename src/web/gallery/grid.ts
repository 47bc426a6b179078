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
  const targets: Record<string, () => Card | undefined> = {
    ArrowLeft: () => shown[at - 1],
    ArrowRight: () => shown[at + 1],
    ArrowUp: () => nearestInNextRow(shown[at], shown.slice(0, at).reverse()),
    ArrowDown: () => nearestInNextRow(shown[at], shown.slice(at + 1)),
    Home: () => shown[0],
    End: () => shown.at(-1),
  };
  if (!(event.key in targets)) return;
  event.preventDefault();
  focusCard(targets[event.key]());
}

/** Rows differ in length from look to look, and at a chosen zoom. */
function nearestInNextRow({ element: from }: Card, onward: Card[]): Card | undefined {
  const top = onward.find(({ element }) => element.offsetTop !== from.offsetTop)?.element.offsetTop;
  const middle = (element: HTMLElement): number => element.offsetLeft + element.offsetWidth / 2;
  const distance = ({ element }: Card): number => Math.abs(middle(element) - middle(from));
  return onward.filter(({ element }) => element.offsetTop === top).sort((a, b) => distance(a) - distance(b))[0];
}
