/** Text that is already HTML. Anything else that goes into `html` is escaped. */
export class Markup {
  constructor(readonly source: string) {}
}

type Part = Markup | string | number | false | undefined | Part[];

const ENTITIES: Record<string, string> = { '&': '&amp;', '<': '&lt;', '>': '&gt;', '"': '&quot;', "'": '&#39;' };

/** A template in which values stay text, in elements and in quoted attributes. Its own line breaks are dropped. */
export function html(template: TemplateStringsArray, ...parts: Part[]): Markup {
  return new Markup(template.map((text, at) => unwrapped(text) + sourceOf(parts[at])).join(''));
}

/** A line that starts with a name goes on with a tag's attributes, and needs its space. */
function unwrapped(text: string): string {
  return text.replace(/\n\s*(?=[a-z])/g, ' ').replace(/\n\s*/g, '');
}

function sourceOf(part: Part): string {
  if (part === undefined || part === false) return '';
  if (part instanceof Markup) return part.source;
  if (Array.isArray(part)) return part.map(sourceOf).join('');
  return String(part).replace(/[&<>"']/g, (character) => ENTITIES[character]);
}
