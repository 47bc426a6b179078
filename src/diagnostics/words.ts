// The small phrases that messages, summaries and pages share.

/** As in "1,200". toLocaleString would cost a short run a tenth of its time, to load the locale's data. */
export function grouped(count: number): string {
  return String(count).replace(/\B(?=(\d{3})+$)/g, ',');
}

/** As in "1 unit" and "1,200 units". */
export function counted(count: number, noun: string): string {
  return `${grouped(count)} ${noun}${count === 1 ? '' : 's'}`;
}

/** As in "a, b, c and 12 more". */
export function someOf(names: readonly string[], most = 6): string {
  return names.length <= most ? names.join(', ') : `${names.slice(0, most).join(', ')} and ${names.length - most} more`;
}

/** A palette index, as in "0x0d". */
export const indexText = (index: number): string => `0x${index.toString(16).padStart(2, '0')}`;

/** Red, green, blue and perhaps alpha, as in "#305020". */
export const colorText = (bytes: Iterable<number>): string =>
  `#${Array.from(bytes, (byte) => byte.toString(16).padStart(2, '0')).join('')}`;

/** An angle in the game's units, as in "0x72be". */
export const angleText = (angle: number): string => `0x${(angle & 0xffff).toString(16).padStart(4, '0')}`;

/** One UTF-16 unit as JSON would escape it, for a place that cannot hold it. */
export const unicodeEscape = (character: string): string =>
  `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;
