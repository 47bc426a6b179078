import { type JSX, render } from 'preact';
import { useLayoutEffect, useState } from 'preact/hooks';
import { counted, grouped } from '../../diagnostics/words.js';
import { asOptions, CopyButton, type Option, Select, wantsStillness } from '../widgets/controls.js';
import { matcher, NoMatch, SearchBox, searchable, showOnly } from '../widgets/search.js';
import { mount, startPage } from '../widgets/start.js';
import { Comparison, readComparison } from './comparison.js';

interface Entry {
  element: HTMLElement;
  /** Its row in the overview. */
  row: HTMLElement | undefined;
  status: string;
  text: string;
}

function readEntries(): Entry[] {
  const rows = new Map(
    Array.from(document.querySelectorAll<HTMLElement>('[data-entry]'), (row) => [row.dataset.entry, row]),
  );
  return Array.from(document.querySelectorAll<HTMLElement>('[data-status]'), (element) => {
    const parts = element.querySelectorAll('h3, .entry-view, .findings, .message, .causes');
    const texts = Array.from(parts.length > 0 ? parts : [element], ({ textContent }) => textContent);
    const { status = '', cause = '' } = element.dataset;
    return { element, row: rows.get(element.id), status, text: searchable([status, cause, ...texts].join(' ')) };
  });
}

/** A value that is kept in the page's address, after the `?`. The part after `#` names an entry. */
function useAddress(key: string): [string, (value: string) => void] {
  const read = (): string => new URLSearchParams(location.search).get(key) ?? '';
  const [value, setValue] = useState(read);
  useLayoutEffect(() => addEventListener('popstate', () => setValue(read())), []);
  function change(next: string): void {
    setValue(next);
    const url = new URL(location.href);
    if (next === '') url.searchParams.delete(key);
    else url.searchParams.set(key, next);
    try {
      history.replaceState(null, '', url);
    } catch {
      // A sandboxed frame may not change its address, and works without.
    }
  }
  return [value, change];
}

/** A search that leaves this few entries opens them. */
const MOST_OPENED = 3;

const open = (element: Element): void => element.closest('.entry')?.setAttribute('open', '');

function Filters({ entries }: { entries: Entry[] }): JSX.Element {
  const [search, setSearch] = useAddress('q');
  const [status, setStatus] = useAddress('status');
  const matches = matcher(search);
  const shown = entries.filter((entry) => (status === '' || entry.status === status) && matches(entry.text));
  const statuses = [...new Set(entries.map((entry) => entry.status))];
  const options: Option<string>[] = [['', 'All results'], ...asOptions(statuses)];
  function clear(): void {
    setSearch('');
    setStatus('');
  }
  useLayoutEffect(() => {
    showOnly(entries, shown);
    for (const { element, row } of entries) row?.toggleAttribute('hidden', element.hasAttribute('hidden'));
    document.querySelector('.overview')?.toggleAttribute('hidden', !shown.some(({ row }) => row));
    document.querySelector('.lead')?.toggleAttribute('hidden', shown.length < entries.length);
    if (shown.length <= MOST_OPENED) for (const { element } of shown) open(element);
    mount('no-match', shown.length === 0 && <NoMatch onClear={clear} />);
  });
  return (
    <>
      <SearchBox label="Search names, causes and warnings" value={search} onChange={setSearch} />
      {statuses.length > 1 && <Select label="Status" options={options} value={status} onChange={setStatus} />}
      <output class="toolbar-count">
        {shown.length < entries.length && `${grouped(shown.length)} of ${counted(entries.length, 'picture')}`}
      </output>
    </>
  );
}

interface RankingProps {
  body: HTMLTableSectionElement;
  /** As they came, worst first. */
  rows: HTMLTableRowElement[];
  columns: { key: string; title: string }[];
}

/** The head of the overview's table. The order is a column's key, with a minus if it is reversed. */
function RankingHead({ body, rows, columns }: RankingProps): JSX.Element {
  const [order, setOrder] = useAddress('sort');
  const isReversed = order.startsWith('-');
  const column = columns.findIndex(({ key }) => key === order.replace('-', ''));
  const isNumber = (at: number): boolean => rows[0].cells[at].dataset.value !== undefined;
  useLayoutEffect(() => {
    const { compare } = new Intl.Collator(undefined, { numeric: true });
    const textOf = ({ cells }: HTMLTableRowElement): string => cells[column].dataset.value ?? cells[column].textContent;
    const sorted = column < 0 ? rows : rows.toSorted((a, b) => compare(textOf(a), textOf(b)) * (isReversed ? -1 : 1));
    for (const row of sorted) body.append(row);
  }, [order]);
  return (
    <tr>
      {columns.map(({ key, title }, at) => {
        const reverses = at === column ? !isReversed : isNumber(at);
        const direction = isReversed ? 'descending' : 'ascending';
        return (
          <th key={key} scope="col" aria-sort={at === column ? direction : undefined}>
            <button type="button" onClick={() => setOrder(reverses ? `-${key}` : key)}>
              {title}
            </button>
          </th>
        );
      })}
    </tr>
  );
}

function makeSortable({ tHead, tBodies: [body] }: HTMLTableElement): void {
  const head = tHead as HTMLTableSectionElement;
  const columns = Array.from(head.rows[0].cells, (cell) => ({
    key: cell.dataset.column ?? '',
    title: cell.textContent,
  }));
  head.replaceChildren();
  render(<RankingHead body={body} rows={[...body.rows]} columns={columns} />, head);
}

/** The browser neither opens an entry that it goes to, nor finds it while the page is unseen. */
function goTo(hash: string): void {
  const target = [...document.querySelectorAll('main [id]')].find(({ id }) => encodeURI(`#${id}`) === hash);
  if (target) open(target);
  target?.scrollIntoView();
}

startPage(() => {
  const entries = readEntries();
  if (entries.length > 0) mount('toolbar', <Filters entries={entries} />);
  mount('copy', <CopyButton label="Copy" text={document.querySelector('.accept code')?.textContent ?? ''} />);
  for (const table of document.querySelectorAll('table')) makeSortable(table);
  const observer = new IntersectionObserver(addViewers, { rootMargin: '150% 0px' });
  for (const entry of document.querySelectorAll('.entry:has(.comparison)')) observer.observe(entry);
  addEventListener('hashchange', () => goTo(location.hash));
  // A link to where the page already is changes no address.
  addEventListener('click', ({ target }) => {
    if ((target as Element).closest('a')?.hash === location.hash) goTo(location.hash);
  });
  if (wantsStillness())
    for (const animation of document.querySelectorAll('.animation')) animation.removeAttribute('open');
  goTo(location.hash);
});

/** An entry gets its viewers as it nears the screen, so that hundreds cost no more than a few. */
function addViewers(changes: IntersectionObserverEntry[], observer: IntersectionObserver): void {
  for (const { target } of changes.filter(({ isIntersecting }) => isIntersecting)) {
    observer.unobserve(target);
    const place = target.querySelector('.comparison') as HTMLElement;
    if (!place.querySelector('.plain')) continue;
    const data = readComparison(place);
    place.replaceChildren();
    render(<Comparison data={data} />, place);
  }
}
