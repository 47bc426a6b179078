import type { Finding } from '../../diagnostics/finding.js';
import { searchable } from '../widgets/search.js';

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
  error?: string;
  warnings: Finding[];
  /** All that a search looks through. */
  text: string;
}

const textIn = (element: Element, selector: string): string => element.querySelector(selector)?.textContent ?? '';

export function readCards(): Card[] {
  return Array.from(document.querySelectorAll<HTMLElement>('.card'), readCard);
}

function readCard(element: HTMLElement): Card {
  const { kind = '', look = '' } = element.dataset;
  const [name, title, description, side] = ['code', 'h3', '.description', '.side'].map((part) => textIn(element, part));
  const image = element.querySelector('img');
  const error = image ? undefined : textIn(element, '.failed span');
  const warnings = Array.from(element.querySelectorAll('.findings li'), readFinding);
  const words = [name, title, description, side, error, ...warnings.flatMap(({ rule, message }) => [rule, message])];
  return {
    ...{ element, subject: `${kind}/${name}`, name, kind, look, title, description, error, warnings },
    side: side.toUpperCase(),
    picture: image ? readPicture(image) : undefined,
    text: searchable(words.join('\n')),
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
