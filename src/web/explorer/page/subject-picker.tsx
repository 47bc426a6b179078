import type { JSX } from 'preact';
import { useMemo } from 'preact/hooks';
import { counted, grouped } from '../../../diagnostics/words.js';
import { type Option, Select } from '../../widgets/controls.js';
import { matcher, NoMatch, SearchBox, searchable } from '../../widgets/search.js';
import type { ListEntry } from '../protocol.js';
import { SubjectRows } from './subject-rows.js';
import type { ChangeView } from './use-view.js';
import { choosing, type View } from './view.js';

interface SubjectPickerProps {
  view: View;
  change: ChangeView;
  subjects: ListEntry[] | undefined;
  /** The chosen one, if it is listed. */
  entry: ListEntry | undefined;
  version: string | undefined;
}

const NONE: ListEntry[] = [];

/** The search, the choice of kind and the list. */
export function SubjectPicker({ view, change, subjects = NONE, entry, version = '' }: SubjectPickerProps): JSX.Element {
  const texts = useMemo(
    () => subjects.map(({ name, title, keywords }) => searchable(`${name} ${title} ${keywords}`)),
    [subjects],
  );
  const kinds = useMemo(() => kindOptions(subjects), [subjects]);
  const list = kinds.some(([kind]) => kind === view.list) ? view.list : '';
  const shown = useMemo(() => {
    const matches = matcher(view.search);
    return subjects.filter(({ kind }, at) => (list === '' || kind === list) && matches(texts[at]));
  }, [subjects, list, view.search]);
  const choose = (to: ListEntry): void => {
    if (to !== entry) change((now) => choosing(now, entry, to));
  };

  function leaveSearch(event: KeyboardEvent): void {
    if ((event.key !== 'Enter' && event.key !== 'ArrowDown') || shown.length === 0) return;
    event.preventDefault();
    choose(shown.find(({ name }) => name === view.search.trim().toLowerCase()) ?? shown[0]);
    document.getElementById('subjects')?.focus();
  }

  return (
    <nav class="picker" aria-label="Subjects">
      <search onKeyDown={leaveSearch}>
        <SearchBox label="Search" value={view.search} onChange={(search) => change({ search })} />
      </search>
      <div class="picker-filter">
        <Select label="Kind" options={kinds} value={list} onChange={(to) => change({ list: to })} />
        <output class="toolbar-count">
          {view.search ? `${grouped(shown.length)} found` : counted(shown.length, list || 'subject')}
        </output>
      </div>
      {shown.length === 0 && subjects.length > 0 ? (
        <NoMatch onClear={() => change({ search: '', list: '' })} />
      ) : (
        <SubjectRows rows={shown} chosen={entry} version={version} onChoose={choose} />
      )}
    </nav>
  );
}

function kindOptions(subjects: ListEntry[]): Option<string>[] {
  const kinds = [...new Set(subjects.map(({ kind }) => kind))];
  return [['', 'All kinds'], ...kinds.map((kind) => [kind, `${kind[0].toUpperCase()}${kind.slice(1)}s`] as const)];
}
