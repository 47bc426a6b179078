import { distance } from 'fastest-levenshtein';

/** Up to three known names that a typo could have made into this one, nearest first. */
export function nearNames(name: string, known: Iterable<string>): string[] {
  const wanted = name.toLowerCase();
  const tolerated = Math.min(3, Math.max(1, Math.round(wanted.length / 3)));
  return [...new Set(known)]
    .filter((candidate) => Math.abs(candidate.length - wanted.length) <= tolerated)
    .map((candidate) => ({ candidate, edits: editsBetween(wanted, candidate.toLowerCase()) }))
    .filter(({ edits }) => edits <= tolerated)
    .sort((a, b) => a.edits - b.edits || (a.candidate < b.candidate ? -1 : 1))
    .slice(0, 3)
    .map(({ candidate }) => candidate);
}

/** Two letters typed the wrong way round are one slip, not two. */
function editsBetween(a: string, b: string): number {
  const edits = distance(a, b);
  if (edits !== 2 || a.length !== b.length) return edits;
  const at = a.split('').findIndex((letter, i) => letter !== b[i]);
  return a[at] === b[at + 1] && a[at + 1] === b[at] && a.slice(at + 2) === b.slice(at + 2) ? 1 : 2;
}

/** A sentence to append to a message, with its leading space; empty when no name is near. */
const suggestionOf = (near: string[]): string => (near.length === 0 ? '' : ` Did you mean ${near.join(' or ')}?`);

export const didYouMean = (name: string, known: Iterable<string>): string => suggestionOf(nearNames(name, known));

/** More names than any released mod has of one sort. */
const MOST_COMPARED = 4000;
const NEIGHBOURS = 100;

/**
 * Gives `didYouMean` for the lower-case names in game files, at a cost that stays small when thousands are missing.
 * `owner` is the unit or feature that uses the name.
 */
export function suggester(listKnown: () => Iterable<string>): (name: string, owner?: string) => string {
  let known: string[] | undefined;
  const found = new Map<string, string[]>();
  return (name, owner) => {
    known ??= [...listKnown()].sort();
    const near = found.get(name) ?? nearNames(name, known.length > MOST_COMPARED ? neighbours(name, known) : known);
    found.set(name, near);
    return suggestionOf(likeliest(name, near, owner));
  };
}

/**
 * A mod's names are much alike, so only the nearest count. In one such as armcv_dead, the first word is a unit's: another
 * is meant only if it is one slip away, and never if the word is the owner's own.
 */
function likeliest(name: string, near: string[], owner = ''): string[] {
  const firstWord = (text: string): string => text.split('_', 1)[0];
  const edits = (each: string): number => editsBetween(name, each);
  const isLikely = (each: string): boolean => {
    const isSameUnit = firstWord(each) === firstWord(name);
    return firstWord(name) === firstWord(owner) ? isSameUnit && edits(each) === 1 : isSameUnit || edits(each) === 1;
  };
  const close = near.filter((each) => edits(each) <= Math.max(1, name.length >> 2));
  const likely = name.includes('_') ? close.filter(isLikely) : close;
  return likely.filter((each) => edits(each) === edits(likely[0]));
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
