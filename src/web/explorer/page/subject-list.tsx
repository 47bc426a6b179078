import type { JSX } from 'preact';
import { useLayoutEffect, useMemo, useRef, useState } from 'preact/hooks';
import { hasModel, KINDS } from '../../../assets/kinds.js';
import { counted, grouped } from '../../../diagnostics/words.js';
import { asOptions, Button, type Option, Select, Toggle } from '../../widgets/controls.js';
import { NoMatch, SearchBox, search, searchable } from '../../widgets/search.js';
import { isBattlefield, keyOf, type ListEntry, type Mark, type Marks, NEUTRAL } from '../protocol.js';
import { DownloadAll } from './download-all.js';
import { useDrawn } from './drawn-image.js';
import { rowAfter } from './fields.js';
import { useMarks } from './requests.js';
import { usePage } from './state.js';
import { choosing, urlOf } from './view.js';

/** As a value of `only`, beside the names of rules. */
const ANY_FAULT = 'findings';

const findable = (each: ListEntry) => ({
  ...each,
  each,
  text: searchable(`${each.name} ${each.title} ${each.keywords}`),
});

/** The search, the filters and the list. */
export function SubjectPicker(): JSX.Element {
  const { view, change, entry, list: answer } = usePage();
  const list = answer?.data;
  const { marks, rules, isComplete } = useMarks(answer?.version);
  const [isDownloading, setDownloading] = useState(false);
  const [own, beneath] = useMemo(
    () => [list?.subjects ?? [], list?.beneath ?? []].map((some) => some.map(findable)),
    [list],
  );
  const kinds = useMemo(() => kindOptions([...own, ...beneath]), [list]);
  const kind = kinds.some(([name]) => name === view.list) ? view.list : '';
  const { shown, more } = useMemo(() => {
    const passes = (key: string): boolean =>
      view.only === '' || (view.only === ANY_FAULT ? key in marks : rules[key]?.includes(view.only));
    const found = (some: typeof own): ListEntry[] => {
      const kept = some.filter((each) => (kind === '' || each.kind === kind) && passes(keyOf(each)));
      const withRules = kept.map((each) => ({ ...each, text: [each.text, ...(rules[keyOf(each)] ?? [])].join(' ') }));
      return search(view.search, withRules).map(({ each }) => each);
    };
    const [ofSource, ofGame] = [found(own), found(beneath)];
    // What the source has none of is looked for in the game.
    if (ofSource.length === 0) return { shown: ofGame, more: 0 };
    return { shown: view.game ? [...ofSource, ...ofGame] : ofSource, more: ofGame.length };
  }, [list, kind, view.only, view.search, view.game, view.only || view.search ? rules : undefined]);
  const kindFilter = <Select label="Kind" options={kinds} value={kind} onChange={(to) => change({ list: to })} />;
  const choose = (to: ListEntry, repeats = false): void => {
    if (to !== entry) change((now) => choosing(now, entry, to), { repeats });
  };

  function leaveSearch(event: KeyboardEvent): void {
    if ((event.key !== 'Enter' && event.key !== 'ArrowDown') || shown.length === 0) return;
    event.preventDefault();
    choose(shown[0]);
    document.getElementById('subjects')?.focus();
  }

  return (
    <nav class="picker" aria-label="Subjects">
      <search onKeyDown={leaveSearch}>
        <SearchBox label="Search" value={view.search} onChange={(to) => change({ search: to })} />
      </search>
      <div class="picker-filter">
        {kindFilter}
        <Select
          label="With findings"
          options={findingOptions(rules, view.only)}
          value={view.only}
          onChange={(to) => change({ only: to })}
        />
      </div>
      {shown.length === 0 && own.length + beneath.length > 0 ? (
        <NoMatch onClear={() => change({ search: '', list: '', only: '' })} />
      ) : (
        <SubjectRows rows={shown} marks={marks} onChoose={choose} />
      )}
      {more > 0 && (
        <Toggle
          label={`${grouped(more)} more in the game`}
          value={!!view.game}
          onChange={(on) => change({ game: on ? '1' : '' })}
        />
      )}
      <div class="picker-filter">
        <Button label="Download all" disabled={shown.length === 0} onClick={() => setDownloading(true)} />
        <output class="toolbar-count">
          {view.search ? `${grouped(shown.length)} found` : counted(shown.length, kind || 'subject')}
          {view.only && !isComplete && ' so far'}
        </output>
      </div>
      {isDownloading && <DownloadAll subjects={shown} kindFilter={kindFilter} onClose={() => setDownloading(false)} />}
    </nav>
  );
}

function kindOptions(subjects: ListEntry[]): Option<string>[] {
  const kinds = KINDS.filter((kind) => subjects.some((each) => each.kind === kind));
  return [['', 'All kinds'], ...kinds.map((kind) => [kind, `${kind[0].toUpperCase()}${kind.slice(1)}s`] as const)];
}

function findingOptions(rules: Marks['rules'], chosen: string): Option<string>[] {
  const names = new Set([...Object.values(rules).flat(), ...(chosen && chosen !== ANY_FAULT ? [chosen] : [])]);
  return [['', 'No filter'], [ANY_FAULT, 'With warnings'], ...asOptions([...names].sort())];
}

const ROW_HEIGHT = 56;
const SPARE_ROWS = 2;

interface SubjectRowsProps {
  rows: ListEntry[];
  marks: Marks['marks'];
  onChoose(entry: ListEntry, repeats?: boolean): void;
}

/** Only the rows in sight are on the page, so thousands cost no more than a dozen. */
function SubjectRows({ rows, marks, onChoose }: SubjectRowsProps): JSX.Element {
  const { entry: chosen, list } = usePage();
  const ofGame = useMemo(() => new Set(list?.data?.beneath), [list]);
  const scroller = useRef<HTMLDivElement>(null);
  const [top, setTop] = useState(0);
  const at = useMemo(() => (chosen ? rows.indexOf(chosen) : -1), [rows, chosen]);
  useLayoutEffect(() => reveal(scroller.current as HTMLElement, Math.max(0, at)), [at, rows.length]);
  const inSight = Math.ceil(Math.max(screen.height, innerHeight) / ROW_HEIGHT) + 2 * SPARE_ROWS;
  const first = Math.max(0, Math.min(top - SPARE_ROWS, rows.length - inSight));

  function walk(event: KeyboardEvent): void {
    const to = rowAfter(event, at, rows.length);
    if (to !== undefined && rows[to]) onChoose(rows[to], event.repeat);
  }

  return (
    <div
      ref={scroller}
      id="subjects"
      class="rows"
      role="listbox"
      aria-label="Subjects"
      aria-activedescendant={at < 0 ? undefined : `subject-${at}`}
      tabIndex={0}
      onKeyDown={walk}
      onScroll={({ currentTarget }) => setTop(Math.floor(currentTarget.scrollTop / ROW_HEIGHT))}
    >
      <div style={{ height: `${rows.length * ROW_HEIGHT}px`, paddingTop: `${first * ROW_HEIGHT}px` }}>
        {rows.slice(first, first + inSight).map((entry, offset) => (
          // biome-ignore lint/a11y/useKeyWithClickEvents lint/a11y/useFocusableInteractive: the list takes the keys
          <div
            key={keyOf(entry)}
            id={`subject-${first + offset}`}
            class="row subject-row"
            style={{ height: `${ROW_HEIGHT}px` }}
            role="option"
            aria-selected={entry === chosen}
            aria-posinset={first + offset + 1}
            aria-setsize={rows.length}
            onClick={() => onChoose(entry)}
          >
            <Thumbnail entry={entry} />
            <MarkBadge mark={marks[keyOf(entry)]} />
            <b>{entry.title || entry.name}</b>
            <span>
              {[entry.title && entry.name, entry.kind, ofGame.has(entry) && 'game'].filter(Boolean).join(' · ')}
            </span>
          </div>
        ))}
      </div>
    </div>
  );
}

function MarkBadge({ mark }: { mark: Mark | undefined }): JSX.Element | null {
  if (!mark) return null;
  return (
    <span class={`mark badge ${mark.severity}`} title={counted(mark.count, 'warning')}>
      {mark.count}
    </span>
  );
}

/** Unlike `scrollIntoView`, this needs no element for the row, and never moves the page. */
function reveal(scroller: HTMLElement, row: number): void {
  const top = row * ROW_HEIGHT;
  scroller.scrollTop = Math.min(top, Math.max(scroller.scrollTop, top + ROW_HEIGHT - scroller.clientHeight));
}

const SIDE = 96;
/** This view is not thrown by a range ring or a stray piece. The tick spares it the search for the best pose. */
const MODEL_LOOK = { view: 'portrait', tick: NEUTRAL.tick, samples: 2 };

function thumbnailUrl({ name, kind }: ListEntry): string {
  if (isBattlefield(kind)) return urlOf('/overview.png', { name, kind, side: SIDE });
  return urlOf('/picture.png', { name, kind, size: SIDE, ...(hasModel(kind) && MODEL_LOOK) });
}

function Thumbnail({ entry }: { entry: ListEntry }): JSX.Element {
  const shown = useDrawn(thumbnailUrl(entry), usePage().list?.version);
  if (shown && !shown.src)
    return (
      <span class="thumbnail badge error" title="It cannot be drawn">
        !
      </span>
    );
  return <span class="thumbnail">{shown && <img src={shown.src} alt="" />}</span>;
}
