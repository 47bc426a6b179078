export type Fields = Record<string, string | number>;

/** One section of a TDF or FBI file, with the line ends that the game's own have. */
export function tdfSection(name: string, fields: Fields): string {
  const lines = Object.entries(fields).map(([key, value]) => `\t${key}=${value};`);
  return [`[${name}]`, '{', ...lines, '}', ''].join('\r\n');
}
