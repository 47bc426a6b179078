import type { Finding } from '../../diagnostics/finding.js';
import { isModified } from '../widgets/controls.js';
import { matcher, searchable } from '../widgets/search.js';
import { crispScale, type Zoom } from '../widgets/viewer.js';
import type { Stat } from './stats.js';

/** The names of a unit's relatives. */
export type Links = Partial<Record<'builtBy' | 'builds' | 'upgrades' | 'wrecks', string[]>>;

export interface Card {
  element: HTMLElement;
  /** As in `unit/armcom`. The cards of a subject's looks share it. */
  subject: string;
  name: string;
  kind: string;
  look: string;
  title: string;
  description: string;
  /** In capitals, since mods write one side in several ways. */
  side: string;
  picture?: { src: string; width: number; height: number };
  /** The address of the picture's file. */
  file?: string;
  error?: string;
  warnings: Finding[];
  /** Only a subject's first card has any of these. */
  links: Links;
  stats: Stat[];
  /** All that a search looks through, which is what the card shows, and the rules of its findings. */
  text: string;
  /** Rises with the order of the elements in the page. */
  place: number;
}

/** The words by which people look for a subject that has no picture. */
const BROKEN = 'not drawn, broken, failed, error';

const textIn = (element: Element, selector: string): string => element.querySelector(selector)?.textContent ?? '';

export function readCards(): Card[] {
  return Array.from(document.querySelectorAll<HTMLElement>('.card'), readCard);
}

function readCard(element: HTMLElement, place: number): Card {
  const { kind = '', look = '', links = '{}', stats = '[]' } = element.dataset;
  const [name, title, description, side] = ['code', 'h3', '.description', '.side'].map((part) => textIn(element, part));
  const image = element.querySelector('img');
  const error = image ? undefined : textIn(element, '.failed span');
  const warnings = Array.from(element.querySelectorAll('.findings li'), readFinding);
  const words = [
    name,
    title,
    description,
    side,
    error !== undefined && `${BROKEN} ${error}`,
    ...warnings.map(({ rule }) => rule),
  ];
  return {
    ...{ element, subject: `${kind}/${name}`, name, kind, look, title, description, error, warnings, place },
    side: side.toUpperCase(),
    links: JSON.parse(links),
    stats: JSON.parse(stats),
    picture: image ? readPicture(image) : undefined,
    file: element.querySelector('a')?.getAttribute('href') ?? undefined,
    text: searchable(words.filter(Boolean).join('\n')),
  };
}

// From the attributes, since the properties give the size on screen, at the cost of a layout.
function readPicture(image: HTMLImageElement): Card['picture'] {
  const [width, height] = ['width', 'height'].map((side) => Number(image.getAttribute(side)));
  return { src: image.getAttribute('src') ?? '', width, height };
}

function readFinding(item: Element): Finding {
  return {
    severity: item.className as Finding['severity'],
    rule: textIn(item, 'code') as Finding['rule'],
    message: textIn(item, 'span'),
  };
}

/** A finding above the cards. It is all that shows of a unit whose file could not be read. */
export interface Notice {
  element: HTMLElement;
  text: string;
}

export function readNotices(): Notice[] {
  return Array.from(document.querySelectorAll<HTMLElement>('#cards > .notice li'), (element) => {
    const { rule, message } = readFinding(element);
    return { element, text: searchable(`${rule} ${message} ${/^(unreadable|damaged)-/.test(rule) ? BROKEN : ''}`) };
  });
}

/** Keeps the notices that match a search, and unfolds them. Gives how many those are. */
export function searchNotices(notices: Notice[], query: string): number {
  const matches = matcher(query);
  for (const { element, text } of notices) element.hidden = !matches(text);
  const isSearch = query.trim() !== '';
  for (const box of document.querySelectorAll<HTMLElement>('#cards > .notice')) {
    box.hidden = !box.querySelector('li:not([hidden])');
    if (box instanceof HTMLDetailsElement && isSearch && !box.hidden) box.open = true;
  }
  return isSearch ? notices.filter(({ element }) => !element.hidden).length : 0;
}

/** The best match comes first, which a page that was scrolled down would leave out of sight. */
export function scrollToTop(grid: HTMLElement, toolbar: HTMLElement): void {
  const hidden = Math.max(0, toolbar.getBoundingClientRect().bottom) - grid.getBoundingClientRect().top;
  if (hidden > 0) scrollBy(0, -hidden);
}

/** Puts the cards' elements in this order, within each grid. Moving thousands is slow, so it is done only if needed. */
export function arrange(cards: Card[]): void {
  if (cards.every((card, at) => at === 0 || card.look !== cards[at - 1].look || card.place > cards[at - 1].place))
    return;
  for (const card of cards) {
    card.element.parentElement?.append(card.element);
    card.place = ++lastPlace;
  }
}

let lastPlace = 2 ** 32;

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
  if (isModified(event) || event.shiftKey) return undefined;
  const element = (event.target as Element).closest('.stage, h3')?.closest('.card');
  return shown.find((card) => card.element === element);
}

/** Moves the focus from card to card with the arrow keys, Home and End. */
export function walkGrid(event: KeyboardEvent, shown: Card[]): void {
  const element = (event.target as Element).closest('.card');
  const at = shown.findIndex((card) => card.element === element);
  if (at < 0 || isModified(event)) return;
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
