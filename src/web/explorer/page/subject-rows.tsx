import type { JSX } from 'preact';
import { useLayoutEffect, useMemo, useRef, useState } from 'preact/hooks';
import type { ListEntry } from '../protocol.js';
import { rowAfter } from './list-keys.js';
import { Thumbnail } from './thumbnail.js';

const ROW_HEIGHT = 56;
const SPARE_ROWS = 2;

interface SubjectRowsProps {
  rows: ListEntry[];
  chosen: ListEntry | undefined;
  version: string;
  onChoose(entry: ListEntry): void;
}

/** Only the rows in sight are on the page, so thousands cost no more than a dozen. */
export function SubjectRows({ rows, chosen, version, onChoose }: SubjectRowsProps): JSX.Element {
  const frame = useRef<HTMLDivElement>(null);
  const [top, setTop] = useState(0);
  const at = useMemo(() => (chosen ? rows.indexOf(chosen) : -1), [rows, chosen]);
  useLayoutEffect(() => reveal(frame.current as HTMLElement, Math.max(0, at)), [at, rows.length]);
  const inSight = Math.ceil(Math.max(screen.height, innerHeight) / ROW_HEIGHT) + 2 * SPARE_ROWS;
  const first = Math.max(0, Math.min(top - SPARE_ROWS, rows.length - inSight));

  function walk(event: KeyboardEvent): void {
    const to = rowAfter(event, at, rows.length);
    if (to !== undefined && rows[to]) onChoose(rows[to]);
  }

  return (
    <div
      ref={frame}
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
            key={`${entry.kind}/${entry.name}`}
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
            <b>{entry.title || entry.name}</b>
            <span>{entry.title ? `${entry.name} · ${entry.kind}` : entry.kind}</span>
          </div>
        ))}
      </div>
    </div>
  );
}

/** Unlike `scrollIntoView`, this needs no element for the row, and never moves the page. */
function reveal(frame: HTMLElement, row: number): void {
  const top = row * ROW_HEIGHT;
  frame.scrollTop = Math.min(top, Math.max(frame.scrollTop, top + ROW_HEIGHT - frame.clientHeight));
}
