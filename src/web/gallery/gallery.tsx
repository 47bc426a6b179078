import type { JSX } from 'preact';
import { useLayoutEffect, useMemo } from 'preact/hooks';
import { counted, grouped } from '../../diagnostics/words.js';
import { type Option, Select, Toggle } from '../widgets/controls.js';
import { NoMatch, SearchBox } from '../widgets/search.js';
import { showOnly } from '../widgets/show-only.js';
import { mount } from '../widgets/start.js';
import { ZoomChoice } from '../widgets/zoom.js';
import type { Card } from './cards.js';
import { clickedCard, focusCard, walkGrid, zoomGrid } from './grid.js';
import { SubjectDialog } from './subject-dialog.js';
import { cardsIn, FACETS, type Facet, isTroubled, NO_FILTERS, useView } from './view.js';

const ZOOMS = [1, 2, 3, 4];

/** The toolbar and the larger view. The cards in `grid` came with the page, and are only hidden and shown. */
export function Gallery({ cards, grid }: { cards: Card[]; grid: HTMLElement }): JSX.Element {
  const [view, change] = useView();
  const shown = useMemo(() => cardsIn(view, cards), [view.search, view.side, view.kind, view.look, view.warnings]);
  const zoom = ZOOMS.find((step) => String(step) === view.zoom) ?? 'fit';
  const opened = cards.filter(({ subject }) => subject === view.subject);

  useLayoutEffect(() => zoomGrid(grid, zoom), [zoom]);
  useLayoutEffect(() => {
    showOnly(cards, shown);
    mount('no-match', shown.length === 0 && <NoMatch onClear={() => change(NO_FILTERS)} />);
    grid.onkeydown = (event) => walkGrid(event, shown);
    grid.onclick = (event) => {
      const card = clickedCard(event, shown);
      if (!card) return;
      event.preventDefault();
      focusCard(card);
      change({ subject: card.subject });
    };
  }, [shown]);

  function step(by: number): void {
    const subjects = [...new Set(shown.map(({ subject }) => subject))];
    change({ subject: subjects.at((subjects.indexOf(view.subject) + by) % subjects.length) ?? view.subject });
  }

  function close(): void {
    const own = shown.filter(({ subject }) => subject === view.subject);
    if (!own.some(({ element }) => element.contains(document.activeElement))) focusCard(own[0]);
    change({ subject: '' });
  }

  return (
    <>
      <SearchBox label="Search" value={view.search} onChange={(search) => change({ search })} />
      {FACETS.map((facet) => (
        <Filter
          key={facet}
          {...{ facet, cards }}
          value={view[facet]}
          onChange={(value) => change({ [facet]: value })}
        />
      ))}
      {cards.some(isTroubled) && (
        <Toggle
          label="With warnings"
          value={view.warnings !== ''}
          onChange={(on) => change({ warnings: on ? '1' : '' })}
        />
      )}
      <output class="toolbar-count">
        {shown.length < cards.length && `${grouped(shown.length)} of ${counted(cards.length, 'picture')}`}
      </output>
      <ZoomChoice steps={ZOOMS} value={zoom} onChange={(to) => change({ zoom: to === 'fit' ? '' : String(to) })} />
      {opened.length > 0 && <SubjectDialog cards={opened} onStep={step} onClose={close} />}
    </>
  );
}

interface FilterProps {
  facet: Facet;
  cards: Card[];
  value: string;
  onChange(value: string): void;
}

/** Absent when all cards agree. */
function Filter({ facet, cards, value, onChange }: FilterProps): JSX.Element | null {
  const values = new Set(cards.map((card) => card[facet]));
  if (values.size < 2) return null;
  const named = [...values].filter((name) => name !== '').sort();
  const options: Option<string>[] = [['', `All ${facet}s`], ...named.map((name) => [name, name] as const)];
  return <Select label={facet[0].toUpperCase() + facet.slice(1)} options={options} value={value} onChange={onChange} />;
}
