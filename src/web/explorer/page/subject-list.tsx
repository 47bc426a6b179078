import type { JSX } from 'preact';
import { useEffect, useLayoutEffect, useMemo, useRef, useState } from 'preact/hooks';
import { counted, grouped } from '../../../diagnostics/words.js';
import { type Option, Select, Toggle } from '../../widgets/controls.js';
import { NoMatch, SearchBox, search, searchable } from '../../widgets/search.js';
import { isBattlefield, isFlat, type ListEntry, type Mark, type Marks, NEUTRAL } from '../protocol.js';
import { rowAfter } from './fields.js';
import { useMarks } from './requests.js';
import { type ChangeView, choosing, urlOf, type View } from './view.js';

interface SubjectPickerProps {
  view: View;
  change: ChangeView;
  subjects: ListEntry[] | undefined;
  /** The chosen one, if it is listed. */
  entry: ListEntry | undefined;
  version: string | undefined;
}

const NONE: ListEntry[] = [];

const keyOf = ({ kind, name }: ListEntry): string => `${kind}/${name}`;

/** The search, the choice of kind and the list. */
export function SubjectPicker({ view, change, subjects = NONE, entry, version = '' }: SubjectPickerProps): JSX.Element {
  const findables = useMemo(
    () => subjects.map((each) => ({ ...each, each, text: searchable(`${each.name} ${each.title} ${each.keywords}`) })),
    [subjects],
  );
  const { marks, isComplete } = useMarks(version);
  const only = view.only ? marks : undefined;
  const kinds = useMemo(() => kindOptions(subjects), [subjects]);
  const list = kinds.some(([kind]) => kind === view.list) ? view.list : '';
  const shown = useMemo(() => {
    const kept = findables.filter((each) => (list === '' || each.kind === list) && (!only || keyOf(each) in only));
    return search(view.search, kept).map(({ each }) => each);
  }, [findables, list, only, view.search]);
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
        <Select label="Kind" options={kinds} value={list} onChange={(to) => change({ list: to })} />
        <Toggle label="With findings" value={!!only} onChange={(on) => change({ only: on ? 'findings' : '' })} />
        <output class="toolbar-count">
          {view.search ? `${grouped(shown.length)} found` : counted(shown.length, list || 'subject')}
          {only && !isComplete && ' so far'}
        </output>
      </div>
      {shown.length === 0 && subjects.length > 0 ? (
        <NoMatch onClear={() => change({ search: '', list: '', only: '' })} />
      ) : (
        <SubjectRows rows={shown} chosen={entry} marks={marks} version={version} onChoose={choose} />
      )}
    </nav>
  );
}

function kindOptions(subjects: ListEntry[]): Option<string>[] {
  const kinds = [...new Set(subjects.map(({ kind }) => kind))];
  return [['', 'All kinds'], ...kinds.map((kind) => [kind, `${kind[0].toUpperCase()}${kind.slice(1)}s`] as const)];
}

const ROW_HEIGHT = 56;
const SPARE_ROWS = 2;

interface SubjectRowsProps {
  rows: ListEntry[];
  chosen: ListEntry | undefined;
  marks: Marks['marks'];
  version: string;
  onChoose(entry: ListEntry, repeats?: boolean): void;
}

/** Only the rows in sight are on the page, so thousands cost no more than a dozen. */
function SubjectRows({ rows, chosen, marks, version, onChoose }: SubjectRowsProps): JSX.Element {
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
            <Thumbnail entry={entry} version={version} />
            <MarkBadge mark={marks[keyOf(entry)]} />
            <b>{entry.title || entry.name}</b>
            <span>{entry.title ? `${entry.name} · ${entry.kind}` : entry.kind}</span>
          </div>
        ))}
      </div>
    </div>
  );
}

function MarkBadge({ mark }: { mark: Mark | undefined }): JSX.Element | null {
  if (!mark) return null;
  return (
    <span class={`mark badge ${mark.severity}`} title={counted(mark.count, 'finding')}>
      {mark.count}
    </span>
  );
}

/** Unlike `scrollIntoView`, this needs no element for the row, and never moves the page. */
function reveal(scroller: HTMLElement, row: number): void {
  const top = row * ROW_HEIGHT;
  scroller.scrollTop = Math.min(top, Math.max(scroller.scrollTop, top + ROW_HEIGHT - scroller.clientHeight));
}

/** The server draws one picture at a time, so the main one never waits for more thumbnails than this. */
const MOST_AT_ONCE = 2;
const SIDE = 96;
/** This view is not thrown by a range ring or a stray piece. The tick spares it the search for the best pose. */
const MODEL_LOOK = { view: 'showcase', setting: 'none', tick: NEUTRAL.tick, samples: 2 };

function thumbnailUrl({ name, kind }: ListEntry): string {
  if (isBattlefield(kind)) return urlOf('/overview.png', { name, kind, side: SIDE });
  return urlOf('/picture.png', { name, kind, size: SIDE, ...(!isFlat(kind) && MODEL_LOOK) });
}

/** By address. One that could not be drawn has no `src`. */
const drawn = new Map<string, { version: string; src?: string }>();
const waiting = new Set<() => Promise<void>>();
let underWay = 0;

/** Is drawn only while its row is on the page. After a change on disk, the old picture stays until the new has come. */
function Thumbnail({ entry, version }: { entry: ListEntry; version: string }): JSX.Element {
  const url = thumbnailUrl(entry);
  const [shown, setShown] = useState(drawn.get(url));
  useEffect(() => {
    const stop = new AbortController();
    const job = async (): Promise<void> => {
      if (drawn.get(url)?.version !== version) await draw(url, version, stop.signal);
      setShown(drawn.get(url));
    };
    waiting.add(job);
    startWaiting();
    return () => {
      waiting.delete(job);
      stop.abort();
    };
  }, [url, version]);
  if (shown && !shown.src)
    return (
      <span class="thumbnail badge error" title="It cannot be drawn">
        !
      </span>
    );
  return <span class="thumbnail">{shown && <img src={shown.src} alt="" />}</span>;
}

function startWaiting(): void {
  const [job] = waiting;
  if (!job || underWay >= MOST_AT_ONCE) return;
  waiting.delete(job);
  underWay++;
  job().finally(() => {
    underWay--;
    startWaiting();
  });
}

async function draw(url: string, version: string, signal: AbortSignal): Promise<void> {
  const picture = await fetch(url, { priority: 'low', signal })
    .then((response) => (response.ok ? response.blob() : undefined))
    .catch(() => undefined);
  if (signal.aborted) return;
  URL.revokeObjectURL(drawn.get(url)?.src ?? '');
  drawn.set(url, { version, src: picture && URL.createObjectURL(picture) });
}
