import type { JSX } from 'preact';
import { useLayoutEffect, useMemo, useRef, useState } from 'preact/hooks';
import { isWarning } from '../../diagnostics/finding.js';
import { counted, grouped } from '../../diagnostics/words.js';
import {
  asOptions,
  Byline,
  Dialog,
  FindingList,
  IconButton,
  type Option,
  Select,
  Toggle,
} from '../widgets/controls.js';
import { NoMatch, SearchBox, search, showOnly } from '../widgets/search.js';
import { mount, startPage } from '../widgets/start.js';
import { PlacedImage, Viewer, type Zoom, ZoomChoice } from '../widgets/viewer.js';
import {
  arrange,
  type Card,
  clickedCard,
  focusCard,
  readCards,
  readNotices,
  scrollToTop,
  searchNotices,
  walkGrid,
  zoomGrid,
} from './cards.js';
import { Relations } from './relations.js';
import { FACETS, type Facet, useView, type View } from './view.js';

const NO_FILTERS: Partial<View> = { search: '', side: '', kind: '', look: '', warnings: '' };

const hasProblems = ({ warnings, error }: Card): boolean => warnings.some(isWarning) || error !== undefined;

/** Look by look, the best matches first. */
function cardsIn(view: View, cards: Card[]): Card[] {
  const looks = [...new Set(cards.map(({ look }) => look))];
  const kept = cards.filter(
    (card) =>
      FACETS.every((facet) => view[facet] === '' || view[facet] === card[facet]) &&
      (view.warnings === '' || hasProblems(card)),
  );
  return search(view.search, kept).sort((a, b) => looks.indexOf(a.look) - looks.indexOf(b.look));
}

const ZOOMS = [1, 2, 3, 4];

/** The toolbar and the larger view. The cards in `grid` came with the page, and are only hidden, shown and sorted. */
function Gallery({ cards, grid, toolbar }: { cards: Card[]; grid: HTMLElement; toolbar: HTMLElement }): JSX.Element {
  const { view, change, open, close } = useView(cards);
  const notices = useMemo(readNotices, []);
  const shown = useMemo(() => cardsIn(view, cards), [view.search, view.side, view.kind, view.look, view.warnings]);
  const zoom = ZOOMS.find((step) => String(step) === view.zoom) ?? 'fit';
  const opened = cards.filter(({ subject }) => subject === view.subject);
  const lastOpened = useRef('');
  const lastShown = useRef<Card[]>(null);
  const lastClicked = useRef<Card>(null);

  useLayoutEffect(() => zoomGrid(grid, zoom), [zoom]);
  useLayoutEffect(() => {
    showOnly(cards, shown);
    arrange(shown);
    const noticed = searchNotices(notices, view.search);
    if (lastShown.current) scrollToTop(grid, toolbar);
    lastShown.current = shown;
    mount('no-match', shown.length + noticed === 0 && <NoMatch onClear={() => change(NO_FILTERS)} />);
  }, [shown]);
  useLayoutEffect(() => {
    const isUnknown = view.subject !== '' && opened.length === 0;
    mount('unknown', isUnknown && <UnknownSubject subject={view.subject} />);
    grid.onkeydown = (event) => walkGrid(event, shown);
    grid.onclick = (event) => openCard(clickedCard(event, shown), event);
    toolbar.onkeydown = (event) => {
      if (event.key === 'Enter' && view.search !== '' && (event.target as Element).matches('[type=search]'))
        openCard(search(view.search, shown)[0], event);
    };
  }, [view]);
  // However a subject is closed, its card gets the focus.
  useLayoutEffect(() => {
    const own = view.subject === '' ? shown.filter(({ subject }) => subject === lastOpened.current) : [];
    focusCard(own.find((card) => card === lastClicked.current) ?? own[0]);
    lastOpened.current = view.subject;
  }, [view.subject]);

  function openCard(card: Card | undefined, event: Event): void {
    if (!card) return;
    event.preventDefault();
    lastClicked.current = card;
    focusCard(card);
    open(card.subject);
  }

  function step(by: number): void {
    const subjects = [...new Set(shown.map(({ subject }) => subject))];
    change({ subject: subjects.at((subjects.indexOf(view.subject) + by) % subjects.length) ?? view.subject });
  }

  return (
    <>
      <SearchBox label="Search" value={view.search} onChange={(text) => change({ search: text })} />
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
      {opened.length > 0 && <SubjectDialog cards={opened} all={cards} onStep={step} onFollow={open} onClose={close} />}
    </>
  );
}

function UnknownSubject({ subject }: { subject: string }): JSX.Element {
  return (
    <p class="notice warning unknown" role="alert">
      This gallery has no <code>{subject}</code>. It may have been renamed or removed: try the search.
    </p>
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
  const options: Option<string>[] = [['', `All ${facet}s`], ...asOptions(named)];
  return <Select label={facet[0].toUpperCase() + facet.slice(1)} options={options} value={value} onChange={onChange} />;
}

interface SubjectDialogProps {
  /** One for each look. */
  cards: Card[];
  all: Card[];
  onStep(by: number): void;
  onFollow(subject: string): void;
  onClose(): void;
}

/** The larger view of one subject. */
function SubjectDialog({ cards, all, onStep, onFollow, onClose }: SubjectDialogProps): JSX.Element {
  const [zoom, setZoom] = useState<Zoom>('fit');
  const { name, kind, title, description, side } = cards.find(({ picture }) => picture) ?? cards[0];
  const stats = cards.flatMap((card) => card.stats);
  const warnings = new Map(cards.flatMap((card) => card.warnings).map((warning) => [warning.message, warning]));

  // The arrow keys keep their own meaning in the zoom control and in a picture that can scroll.
  function stepByKey({ key, target, altKey }: KeyboardEvent): void {
    const taken = (target as Element).matches(zoom === 'fit' ? 'input' : 'input, .viewer');
    if (!taken && !altKey && (key === 'ArrowLeft' || key === 'ArrowRight')) onStep(key === 'ArrowLeft' ? -1 : 1);
  }

  const tools = (
    <>
      <IconButton icon="previous" label="Previous" onClick={() => onStep(-1)} />
      <IconButton icon="next" label="Next" onClick={() => onStep(1)} />
      <ZoomChoice value={zoom} onChange={setZoom} />
    </>
  );
  const subtitle = <Byline name={name} facts={[kind, side, description]} />;
  return (
    <Dialog class="subject" {...{ title, subtitle, tools, onClose }} onKeyDown={stepByKey}>
      {stats.length > 0 && (
        <dl class="stats">
          {stats.map(([label, value]) => (
            <div key={label} class="framed">
              <dt>{label}</dt>
              <dd>{value}</dd>
            </div>
          ))}
        </dl>
      )}
      <div class="subject-looks">
        {cards.map((card) => (
          <LookFigure key={card.look} card={card} zoom={zoom} />
        ))}
      </div>
      <Relations card={cards[0]} all={all} onFollow={onFollow} />
      <FindingList findings={[...warnings.values()]} />
    </Dialog>
  );
}

function LookFigure({ card: { picture, file, look, title, error }, zoom }: { card: Card; zoom: Zoom }): JSX.Element {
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
        {file && <a href={file}>{decodeURIComponent(file)}</a>}
      </figcaption>
    </figure>
  );
}

startPage(() => {
  const cards = readCards();
  const [grid, toolbar] = ['cards', 'toolbar'].map((id) => document.getElementById(id) as HTMLElement);
  if (cards.length > 0) mount('toolbar', <Gallery {...{ cards, grid, toolbar }} />);
});
