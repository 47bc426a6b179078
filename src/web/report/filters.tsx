import type { JSX } from 'preact';
import { useLayoutEffect, useState } from 'preact/hooks';
import { counted, grouped } from '../../diagnostics/words.js';
import { type Option, Select } from '../widgets/controls.js';
import { matcher, NoMatch, SearchBox, searchable } from '../widgets/search.js';
import { showOnly } from '../widgets/show-only.js';
import { mount } from '../widgets/start.js';

interface Entry {
  element: HTMLElement;
  status: string;
  text: string;
}

export function readEntries(): Entry[] {
  return Array.from(document.querySelectorAll<HTMLElement>('[data-status]'), (element) => ({
    element,
    status: element.dataset.status ?? '',
    text: searchable((element.querySelector('.entry-text') ?? element).textContent ?? ''),
  }));
}

export function Filters({ entries }: { entries: Entry[] }): JSX.Element {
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
