// What the gallery shows. It lives in the address's fragment, so it can be linked to.

import { useLayoutEffect, useState } from 'preact/hooks';
import type { Card } from './cards.js';

const FIELDS = ['search', 'side', 'kind', 'look', 'warnings', 'zoom', 'subject'] as const;

/** An empty field is unset. */
export type View = Record<(typeof FIELDS)[number], string>;

export const FACETS = ['side', 'kind', 'look'] as const;
export type Facet = (typeof FACETS)[number];

/** The state of a history entry is how many were added for subjects since the grid was last shown. */
const stepsFromGrid = (): number => Number(history.state) || 0;

/** An address may spell a name in any letter case, and may leave out a subject's kind. */
function readView(cards: Card[]): View {
  const typed = new Map(
    [...new URLSearchParams(location.hash.slice(1))].map(([key, text]) => [key.toLowerCase(), text]),
  );
  const view = Object.fromEntries(FIELDS.map((field) => [field, typed.get(field) ?? ''])) as View;
  const cardWith = (field: Facet | 'subject' | 'name', text: string): Card | undefined =>
    text === '' ? undefined : cards.find((card) => folded(card[field]) === folded(text));
  for (const facet of FACETS) view[facet] = cardWith(facet, view[facet])?.[facet] ?? view[facet];
  view.subject = (cardWith('subject', view.subject) ?? cardWith('name', view.subject))?.subject ?? view.subject;
  return view;
}

const folded = (text: string): string => text.normalize().toLowerCase();

function writeView(view: View, opens: boolean): void {
  const fields = new URLSearchParams(Object.entries(view).filter(([, value]) => value !== '')).toString();
  const address = new URL(location.href);
  address.hash = fields.replaceAll('%2F', '/');
  try {
    if (opens) history.pushState(stepsFromGrid() + 1, '', address);
    else history.replaceState(history.state, '', address);
  } catch {
    // A sandboxed frame refuses this, and so does Safari when it comes too often. Only the link is lost.
  }
}

interface ViewState {
  view: View;
  change(fields: Partial<View>): void;
  /** Adds one step to the history, so that Back leads to the grid, or to the subject that links to this one. */
  open(subject: string): void;
  close(): void;
}

export function useView(cards: Card[]): ViewState {
  const [view, setView] = useState(() => readView(cards));
  useLayoutEffect(() => writeView(view, false), [view]);
  useLayoutEffect(() => {
    const reread = (): void => setView(readView(cards));
    addEventListener('hashchange', reread);
    return () => removeEventListener('hashchange', reread);
  }, []);
  const change = (fields: Partial<View>): void => setView((before) => ({ ...before, ...fields }));
  return {
    view,
    change,
    open(subject) {
      // What Back returns to must not name an unknown subject, and a subject that the address named has no grid behind it.
      if (stepsFromGrid() === 0) {
        writeView({ ...view, subject: '' }, false);
        if (cards.some((card) => card.subject === view.subject)) writeView(view, true);
      }
      writeView({ ...view, subject }, true);
      change({ subject });
    },
    close: () => (stepsFromGrid() > 0 ? history.go(-stepsFromGrid()) : change({ subject: '' })),
  };
}
