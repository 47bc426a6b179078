/** As in "1 unit" and "1,200 units". */
export function counted(count: number, noun: string): string {
  // toLocaleString would cost a short run a tenth of its time, to load the locale's data.
  return `${String(count).replace(/\B(?=(\d{3})+$)/g, ',')} ${noun}${count === 1 ? '' : 's'}`;
}

/** As in "a, b, c and 12 more". */
export function someOf(names: readonly string[], most = 6): string {
  return names.length <= most ? names.join(', ') : `${names.slice(0, most).join(', ')} and ${names.length - most} more`;
}
