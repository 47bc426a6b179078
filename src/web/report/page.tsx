import { type JSX, render } from 'preact';
import { useLayoutEffect, useState } from 'preact/hooks';
import { counted, grouped } from '../../diagnostics/words.js';
import { CopyButton, type Option, Select } from '../widgets/controls.js';
import { matcher, NoMatch, SearchBox, searchable, showOnly } from '../widgets/search.js';
import { mount, startPage } from '../widgets/start.js';
import { Comparison, readComparison } from './comparison.js';

interface Entry {
  element: HTMLElement;
  status: string;
  text: string;
}

function readEntries(): Entry[] {
  return Array.from(document.querySelectorAll<HTMLElement>('[data-status]'), (element) => ({
    element,
    status: element.dataset.status ?? '',
    text: searchable((element.querySelector('.entry-text') ?? element).textContent ?? ''),
  }));
}

function Filters({ entries }: { entries: Entry[] }): JSX.Element {
  const [search, setSearch] = useState('');
  const [status, setStatus] = useState('');
  const matches = matcher(search);
  const shown = entries.filter((entry) => (status === '' || entry.status === status) && matches(entry.text));
  const statuses = [...new Set(entries.map((entry) => entry.status))];
  const options: Option<string>[] = [['', 'All results'], ...statuses.map((name) => [name, name] as const)];
  function clear(): void {
    setSearch('');
    setStatus('');
  }
  useLayoutEffect(() => {
    showOnly(entries, shown);
    mount('no-match', shown.length === 0 && <NoMatch onClear={clear} />);
  });
  return (
    <>
      <SearchBox label="Search names and causes" value={search} onChange={setSearch} />
      {statuses.length > 1 && <Select label="Status" options={options} value={status} onChange={setStatus} />}
      <output class="toolbar-count">
        {shown.length < entries.length && `${grouped(shown.length)} of ${counted(entries.length, 'picture')}`}
      </output>
    </>
  );
}

startPage(() => {
  const entries = readEntries();
  if (entries.length > 0) mount('toolbar', <Filters entries={entries} />);
  mount('copy', <CopyButton text={document.querySelector('.accept code')?.textContent ?? ''} />);
  const observer = new IntersectionObserver(addViewers, { rootMargin: '150% 0px' });
  for (const entry of document.querySelectorAll('.entry:has(.comparison)')) observer.observe(entry);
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
