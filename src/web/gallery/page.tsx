import type { JSX } from 'preact';
import { useLayoutEffect, useMemo, useRef, useState } from 'preact/hooks';
import { isWarning } from '../../diagnostics/finding.js';
import { counted, grouped } from '../../diagnostics/words.js';
import { FindingList, IconButton, type Option, Select, Toggle } from '../widgets/controls.js';
import { matcher, NoMatch, SearchBox, showOnly } from '../widgets/search.js';
import { mount, startPage } from '../widgets/start.js';
import { PlacedImage, Viewer, type Zoom, ZoomChoice } from '../widgets/viewer.js';
import { type Card, clickedCard, focusCard, readCards, walkGrid, zoomGrid } from './cards.js';

/** What the gallery shows. It lives in the address's fragment, so it can be linked to. An empty field is unset. */
type View = Record<(typeof FIELDS)[number], string>;

const FIELDS = ['search', 'side', 'kind', 'look', 'warnings', 'zoom', 'subject'] as const;

const FACETS = ['side', 'kind', 'look'] as const;
type Facet = (typeof FACETS)[number];

const NO_FILTERS: Partial<View> = { search: '', side: '', kind: '', look: '', warnings: '' };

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

function useView(): [View, (change: Partial<View>) => void] {
  const [view, setView] = useState(readView);
  useLayoutEffect(() => writeView(view), [view]);
  useLayoutEffect(() => {
    const follow = (): void => setView(readView());
    addEventListener('hashchange', follow);
    return () => removeEventListener('hashchange', follow);
  }, []);
  return [view, (change) => setView((before) => ({ ...before, ...change }))];
}

const hasProblems = ({ warnings, error }: Card): boolean => warnings.some(isWarning) || error !== undefined;

function cardsIn(view: View, cards: Card[]): Card[] {
  const matches = matcher(view.search);
  return cards.filter(
    (card) =>
      FACETS.every((facet) => view[facet] === '' || view[facet] === card[facet]) &&
      (view.warnings === '' || hasProblems(card)) &&
      matches(card.text),
  );
}

const ZOOMS = [1, 2, 3, 4];

/** The toolbar and the larger view. The cards in `grid` came with the page, and are only hidden and shown. */
function Gallery({ cards, grid }: { cards: Card[]; grid: HTMLElement }): JSX.Element {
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
      {cards.some(hasProblems) && (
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

interface SubjectDialogProps {
  /** One for each look. */
  cards: Card[];
  onStep(by: number): void;
  onClose(): void;
}

/** The larger view of one subject. */
function SubjectDialog({ cards, onStep, onClose }: SubjectDialogProps): JSX.Element {
  const dialog = useRef<HTMLDialogElement>(null);
  const [zoom, setZoom] = useState<Zoom>('fit');
  useLayoutEffect(() => dialog.current?.showModal(), []);
  const { name, kind, title, description, side } = cards.find(({ picture }) => picture) ?? cards[0];
  const warnings = new Map(cards.flatMap((card) => card.warnings).map((warning) => [warning.message, warning]));

  // The arrow keys keep their own meaning in the zoom control and in a picture that can scroll.
  function stepByKey({ key, target, altKey }: KeyboardEvent): void {
    const taken = (target as Element).matches(zoom === 'fit' ? 'input' : 'input, .viewer');
    if (!taken && !altKey && (key === 'ArrowLeft' || key === 'ArrowRight')) onStep(key === 'ArrowLeft' ? -1 : 1);
  }

  return (
    <dialog
      ref={dialog}
      class="subject"
      aria-label={title}
      onClose={onClose}
      onKeyDown={stepByKey}
      onPointerDown={({ target }) => target === dialog.current && dialog.current?.close()}
    >
      <div class="subject-body">
        <header>
          <div class="subject-text">
            <h2>{title}</h2>
            <p>
              <code>{name}</code> {[kind, side, description].filter(Boolean).map((fact) => ` · ${fact}`)}
            </p>
          </div>
          <IconButton icon="previous" label="Previous" onClick={() => onStep(-1)} />
          <IconButton icon="next" label="Next" onClick={() => onStep(1)} />
          <ZoomChoice value={zoom} onChange={setZoom} />
          <IconButton icon="close" label="Close" onClick={() => dialog.current?.close()} />
        </header>
        <div class="subject-looks">
          {cards.map((card) => (
            <LookFigure key={card.look} card={card} zoom={zoom} />
          ))}
        </div>
        {warnings.size > 0 && <FindingList findings={[...warnings.values()]} />}
      </div>
    </dialog>
  );
}

function LookFigure({ card: { picture, look, title, error }, zoom }: { card: Card; zoom: Zoom }): JSX.Element {
  return (
    <figure class="pane">
      {picture ? (
        <Viewer label={look || title} width={picture.width} height={picture.height} zoom={zoom}>
          <PlacedImage key={picture.src} {...picture} alt={title} />
        </Viewer>
      ) : (
        <p class="notice error">{error}</p>
      )}
      <figcaption>
        {look && <b>{look}</b>}
        {picture && <span>{`${picture.width} × ${picture.height}`}</span>}
        {picture && <a href={picture.src}>{decodeURIComponent(picture.src)}</a>}
      </figcaption>
    </figure>
  );
}

startPage(() => {
  const cards = readCards();
  const grid = document.getElementById('cards') as HTMLElement;
  if (cards.length > 0) mount('toolbar', <Gallery cards={cards} grid={grid} />);
});
