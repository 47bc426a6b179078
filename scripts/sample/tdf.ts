export type Fields = Record<string, string | number>;

/** One section of a TDF or FBI file, with the line ends that the game's own have. */
export function tdfSection(name: string, fields: Fields, ...subsections: string[]): string {
  const lines = Object.entries(fields).map(([key, value]) => `\t${key}=${value};`);
  const inner = subsections.flatMap((text) => text.trimEnd().split('\r\n')).map((line) => `\t${line}`);
  return [`[${name}]`, '{', ...lines, ...inner, '}', ''].join('\r\n');
}
