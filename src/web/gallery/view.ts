import { useLayoutEffect, useState } from 'preact/hooks';
import { isWarning } from '../../diagnostics/finding.js';
import { matcher } from '../widgets/search.js';
import type { Card } from './cards.js';

/** What the gallery shows. It lives in the address's fragment, so it can be linked to. An empty field is unset. */
export type View = Record<(typeof FIELDS)[number], string>;

const FIELDS = ['search', 'side', 'kind', 'look', 'warnings', 'zoom', 'subject'] as const;

export const FACETS = ['side', 'kind', 'look'] as const;
export type Facet = (typeof FACETS)[number];

export const NO_FILTERS: Partial<View> = { search: '', side: '', kind: '', look: '', warnings: '' };

function readView(): View {
  const fields = new URLSearchParams(location.hash.slice(1));
  return Object.fromEntries(FIELDS.map((field) => [field, fields.get(field) ?? ''])) as View;
}

function writeView(view: View): void {
  const fields = new URLSearchParams(Object.entries(view).filter(([, value]) => value !== '')).toString();
  const address = new URL(location.href);
  address.hash = fields.replaceAll('%2F', '/');
  try {
    history.replaceState(null, '', address);
  } catch {
    // A sandboxed frame refuses this, and so does Safari when it comes too often. Only the link is lost.
  }
}

export function useView(): [View, (change: Partial<View>) => void] {
  const [view, setView] = useState(readView);
  useLayoutEffect(() => writeView(view), [view]);
  useLayoutEffect(() => {
    const follow = (): void => setView(readView());
    addEventListener('hashchange', follow);
    return () => removeEventListener('hashchange', follow);
  }, []);
  return [view, (change) => setView((before) => ({ ...before, ...change }))];
}

export const isTroubled = ({ warnings, error }: Card): boolean => warnings.some(isWarning) || error !== undefined;

export function cardsIn(view: View, cards: Card[]): Card[] {
  const matches = matcher(view.search);
  return cards.filter(
    (card) =>
      FACETS.every((facet) => view[facet] === '' || view[facet] === card[facet]) &&
      (view.warnings === '' || isTroubled(card)) &&
      matches(card.text),
  );
}
