/** Hides the items that are not kept, and each `data-group` element that is left with none. */
export function showOnly<Item extends { element: HTMLElement }>(items: Item[], kept: Item[]): void {
  const keep = new Set(kept);
  for (const item of items) item.element.hidden = !keep.has(item);
  const groups = new Set(kept.map(({ element }) => element.closest('[data-group]')));
  for (const group of document.querySelectorAll<HTMLElement>('[data-group]')) group.hidden = !groups.has(group);
}
