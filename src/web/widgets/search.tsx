import type { JSX } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import { Button, Icon } from './controls.js';

/** Text as it is searched: without case or accents. */
export const searchable = (text: string): string => text.normalize('NFKD').replace(/\p{M}/gu, '').toLowerCase();

/** Tells whether a `searchable` text holds every word of the query. */
export function matcher(query: string): (text: string) => boolean {
  const words = searchable(query).split(/\s+/);
  return (text) => words.every((word) => text.includes(word));
}

/** What a search ranks by. `text` is `searchable`, and holds all that a search looks through. */
interface Findable {
  name: string;
  title: string;
  text: string;
}

/**
 * The items that hold every word of the query, the best first: the exact name, the exact title, a name or title that
 * starts so, one that holds the words, and then the rest. Equals keep their order.
 */
export function search<Item extends Findable>(query: string, items: readonly Item[]): Item[] {
  const tidy = (text: string): string => searchable(text).trim().replace(/\s+/g, ' ');
  const wanted = tidy(query);
  if (wanted === '') return [...items];
  const matches = matcher(wanted);
  function rankOf(item: Item): number {
    const [name, title] = [item.name, item.title].map(tidy);
    const tests = [name === wanted, title === wanted, name.startsWith(wanted), title.startsWith(wanted)];
    return [...tests, matches(`${name} ${title}`), true].indexOf(true);
  }
  return items
    .filter(({ text }) => matches(text))
    .map((item) => ({ item, rank: rankOf(item) }))
    .sort((a, b) => a.rank - b.rank)
    .map(({ item }) => item);
}

interface SearchBoxProps {
  label: string;
  value: string;
  onChange(value: string): void;
}

/** The slash key reaches it from anywhere on the page, and Escape empties it. */
export function SearchBox({ label, value, onChange }: SearchBoxProps): JSX.Element {
  const input = useRef<HTMLInputElement>(null);
  useLayoutEffect(() => {
    function reach(event: KeyboardEvent): void {
      const typing = (event.target as Element).matches(
        'input:not([type=radio], [type=checkbox], [type=range], [type=color], .value-box), textarea',
      );
      if (event.key !== '/' || event.ctrlKey || event.metaKey || typing) return;
      event.preventDefault();
      input.current?.focus();
      input.current?.select();
    }
    addEventListener('keydown', reach);
    return () => removeEventListener('keydown', reach);
  }, []);
  return (
    <label class="search">
      <Icon name="search" />
      <input
        ref={input}
        type="search"
        aria-label={label}
        placeholder={label}
        autocomplete="off"
        spellcheck={false}
        value={value}
        onInput={(event) => onChange(event.currentTarget.value)}
        onKeyDown={(event) => event.key === 'Escape' && onChange('')}
      />
      <kbd>/</kbd>
    </label>
  );
}

export function NoMatch({ onClear }: { onClear(): void }): JSX.Element {
  return (
    <div class="empty">
      <h2>Nothing matches</h2>
      <p>Try fewer words, or another filter.</p>
      <Button label="Show everything" onClick={onClear} />
    </div>
  );
}

/** Hides the items that are not kept, and each `data-group` element that is left with none. */
export function showOnly<Item extends { element: HTMLElement }>(items: Item[], kept: Item[]): void {
  const keep = new Set(kept);
  for (const item of items) item.element.hidden = !keep.has(item);
  const groups = new Set(kept.map(({ element }) => element.closest('[data-group]')));
  for (const group of document.querySelectorAll<HTMLElement>('[data-group]')) group.hidden = !groups.has(group);
}
