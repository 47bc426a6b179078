const PAGE = 10;

/** The row to which a key leads in a list, if it is one that moves. `at` is −1 when no row is chosen. */
export function rowAfter(event: KeyboardEvent, at: number, count: number): number | undefined {
  const steps: Record<string, number> = {
    ArrowDown: 1,
    ArrowUp: -1,
    PageDown: PAGE,
    PageUp: -PAGE,
    Home: -count,
    End: count,
  };
  const step = steps[event.key];
  if (!step || event.altKey || event.ctrlKey || event.metaKey) return undefined;
  event.preventDefault();
  return Math.max(0, Math.min(count - 1, at + step));
}
