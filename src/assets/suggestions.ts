import { didYouMean } from '../problems/near-names.js';

/** More names than any released mod has of one sort. */
const MOST_COMPARED = 4000;
const NEIGHBOURS = 100;

/** Gives `didYouMean` for lower-case names, at a cost that stays small when thousands of them are missing. */
export function suggester(listKnown: () => Iterable<string>): (name: string) => string {
  let known: string[] | undefined;
  const hints = new Map<string, string>();
  return (name) => {
    known ??= [...listKnown()].sort();
    let hint = hints.get(name);
    if (hint === undefined) {
      hint = didYouMean(name, known.length > MOST_COMPARED ? neighbours(name, known) : known);
      hints.set(name, hint);
    }
    return hint;
  };
}

function neighbours(name: string, sorted: readonly string[]): string[] {
  let low = 0;
  for (let high = sorted.length; low < high; ) {
    const middle = (low + high) >> 1;
    if (sorted[middle] < name) low = middle + 1;
    else high = middle;
  }
  return sorted.slice(Math.max(0, low - NEIGHBOURS), low + NEIGHBOURS);
}
