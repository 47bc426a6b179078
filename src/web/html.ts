import { readFileSync } from 'node:fs';
import type { Finding } from '../diagnostics/finding.js';
import type { Picture } from '../formats/picture.js';
import { encodePng } from '../formats/png.js';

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

/** A cube of pixels, as paths of its top, left and right face. */
const FACES = {
  '#7fd8c2': 'M5 0h2v1h2v1h2v1h1v1h-1v1H9v1H7v1H5V6H3V5H1V4H0V3h1V2h2V1h2z',
  '#2a9d88': 'M0 4h1v1h2v1h2v1h1v5H5v-1H3v-1H1V9H0z',
  '#17655b': 'M12 4h-1v1H9v1H7v1H6v5h1v-1h2v-1h2V9h1z',
};

const paths = Object.entries(FACES).map(([color, outline]) => `<path fill="${color}" d="${outline}"/>`);
const svg = `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 12 12" shape-rendering="crispEdges">${paths.join('')}</svg>`;

/** Also each page's icon, without which a browser would ask the host's root for one. */
const LOGO_URL = `data:image/svg+xml,${encodeURIComponent(svg)}`;

/** One self-contained document, with the bundled script and style of the page `name` inline. */
export function pageHtml(name: string, title: string, body: Markup): string {
  const bundled = (extension: string): Markup =>
    new Markup(readFileSync(new URL(`./pages/${name}.${extension}`, import.meta.url), 'utf8').trim());
  const page = html`<!doctype html>
    <html lang="en">
      <head>
        <meta charset="utf-8">
        <meta name="viewport" content="width=device-width, initial-scale=1">
        <meta name="generator" content="ta-raster">
        <title>${title}</title>
        <link rel="icon" href="${LOGO_URL}">
        <style>${bundled('css')}</style>
        <script>${bundled('js')}</script>
      </head>
      <body>${body}</body>
    </html>`;
  return `${page.source}\n`;
}

/** The head of a page. `startPage` puts the theme switch into it. */
export function masthead(title: string, summary: Markup | string): Markup {
  return html`<header class="masthead">
    <img class="logo" src="${LOGO_URL}" alt="" width="36" height="36">
    <div class="masthead-text"><h1>${title}</h1><p>${summary}</p></div>
    <div id="theme"></div>
  </header>`;
}

/** The markup of the scripts' `FindingList`. */
export function findingsHtml(findings: readonly Finding[]): Markup | false {
  const items = findings.map(
    ({ severity, rule, message }) => html`<li class="${severity}"><code>${rule}</code> <span>${message}</span></li>`,
  );
  return items.length > 0 && html`<ul class="findings">${items}</ul>`;
}

export const base64Png = (picture: Picture): string => Buffer.from(encodePng(picture)).toString('base64');
