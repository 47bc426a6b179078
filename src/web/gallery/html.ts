import { type Finding, isWarning } from '../../diagnostics/finding.js';
import { counted } from '../../diagnostics/words.js';
import type { GalleryResult } from '../../tools/batch/gallery.js';
import { base64Png, findingsHtml, html, type Markup, masthead, pageHtml } from '../html.js';
import { type Stat, statsOf, type WeaponFinder } from './stats.js';

/** What the page tells of the source, beyond its pictures. */
interface SourceFacts {
  warnings?: Finding[];
  findWeapon?: WeaponFinder;
}

type CardData = GalleryResult & { stats: Stat[] };

/** More of the source's warnings than this start folded, so that the pictures stay in view. */
const MOST_UNFOLDED = 4;

/** The page that shows a batch's pictures, for the folder that holds them. It is whole without its script. */
export function galleryHtml(results: GalleryResult[], title: string, source: SourceFacts = {}): string {
  const { warnings = [], findWeapon = () => undefined } = source;
  const shown = results.filter(({ status }) => status !== 'removed');
  const common = commonWarnings(shown);
  const said = new Set(common.map(({ message }) => message));
  const ofSource = warnings.filter(({ message }) => !said.has(message));
  const cards = shown.map((result, at): CardData => {
    const { kind, name, definition = {} } = result;
    // A subject's first card speaks for its other looks.
    const isFirst = at === 0 || shown[at - 1].name !== name || shown[at - 1].kind !== kind;
    const stats = isFirst ? statsOf(kind, definition, findWeapon) : [];
    return { ...result, stats, warnings: result.warnings.filter(({ message }) => !said.has(message)) };
  });
  const looks = [...new Set(cards.map(({ look }) => look))];
  const body = html`
    ${masthead(title, summaryOf(cards))}
    <div id="toolbar" class="toolbar"></div>
    <main id="cards">
      <div id="unknown"></div>
      ${ofSource.length > 0 && sourceHtml(ofSource)}
      ${common.length > 0 && commonHtml(common)}
      ${looks.map((look) => lookHtml(look, cards))}
      ${cards.length === 0 && html`<div class="empty"><h2>No pictures</h2><p>The batch drew nothing.</p></div>`}
      <div id="no-match"></div>
    </main>
    <footer class="footer">Drawn by ta-raster</footer>`;
  return pageHtml('gallery', title, body);
}

const subjectCount = (results: GalleryResult[]): number => new Set(results.map(({ kind, name }) => kind + name)).size;

/** What is wrong with every picture, such as a missing palette, would hide what is wrong with one. */
function commonWarnings(results: GalleryResult[]): Finding[] {
  const drawn = results.filter(({ status }) => status !== 'error');
  if (subjectCount(drawn) < 2) return [];
  return drawn[0].warnings.filter(({ message }) =>
    drawn.every(({ warnings }) => warnings.some((warning) => warning.message === message)),
  );
}

function commonHtml(warnings: Finding[]): Markup {
  return html`<aside class="notice ${warnings.some(isWarning) ? 'warning' : 'note'}">
    <h2>For every picture</h2>
    ${findingsHtml(warnings)}
  </aside>`;
}

/** A unit file that could not be read, or an archive that was skipped, has no card to carry its warning. */
function sourceHtml(findings: Finding[]): Markup {
  const warnings = findings.filter(isWarning);
  const notes = findings.filter((finding) => !isWarning(finding));
  const counts = [
    warnings.length > 0 && counted(warnings.length, 'warning'),
    notes.length > 0 && counted(notes.length, 'note'),
  ];
  return html`<details class="notice ${warnings.length > 0 ? 'warning' : 'note'}"${findings.length <= MOST_UNFOLDED && ' open'}>
    <summary>About the source: ${counts.filter(Boolean).join(' and ')}</summary>
    ${findingsHtml([...warnings, ...notes])}
  </details>`;
}

/** As in "9 units · 2 units with warnings · 17 pictures · 1 picture not drawn". */
function summaryOf(results: GalleryResult[]): Markup {
  const byKind = (some: GalleryResult[]): string[] =>
    [...new Set(some.map(({ kind }) => kind))].map((kind) =>
      counted(subjectCount(some.filter((result) => result.kind === kind)), kind),
    );
  const failed = results.filter(({ status }) => status === 'error').length;
  const warned = byKind(results.filter(({ warnings }) => warnings.some(isWarning)));
  const counts = [
    ...byKind(results),
    ...(warned.length > 0 ? [`${warned.join(' and ')} with warnings`] : []),
    counted(results.length - failed, 'picture'),
    ...(failed > 0 ? [`${counted(failed, 'picture')} not drawn`] : []),
  ];
  return html`${counts.map((count, at) => html`${at > 0 && ' · '}<span class="count">${count}</span>`)}`;
}

/** Each look has a grid of its own, since its pictures have sizes of their own. */
function lookHtml(look: string | null, all: CardData[]): Markup {
  const results = all.filter((result) => result.look === look);
  const stage = stageFor(results);
  return html`<section class="look" data-group style="--fit-w:${stage.width}px;--fit-h:${stage.height}px">
    ${look === null ? html`<h2 class="unseen">Pictures</h2>` : html`<h2 class="section-title">${look}</h2>`}
    <ul class="grid">${results.map((result) => cardHtml(result, stage))}</ul>
  </section>`;
}

/** The room, in CSS pixels, that every card of a grid gives its picture while pictures are zoomed to fit. */
export interface Stage {
  width: number;
  height: number;
}

const LEAST: Stage = { width: 152, height: 136 };
const MOST_SIDE = 256;

export function stageFor(results: GalleryResult[]): Stage {
  const sideFor = (side: keyof Stage): number =>
    Math.max(LEAST[side], largestOrdinary(results.flatMap((result) => result[side] ?? [])));
  return { width: sideFor('width'), height: sideFor('height') };
}

/** A few giants shrink to fit, rather than leave all other cards nearly empty. */
function largestOrdinary(sides: number[]): number {
  const ordinary = sides.filter((side) => side <= MOST_SIDE);
  return ordinary.length * 2 < sides.length ? MOST_SIDE : ordinary.reduce((most, side) => Math.max(most, side), 0);
}

/** One picture of the gallery. The page's script has no other data: cards.ts reads this markup. */
function cardHtml(result: CardData, stage: Stage): Markup {
  const { name, kind, look, title, description, side, warnings, status, stats, width = 1, height = 1 } = result;
  return html`<li class="card" data-kind="${kind}" data-look="${look ?? ''}" style="--w:${width};--h:${height}">
    ${status === 'error' ? failureHtml(result) : pictureHtml(result, stage)}
    <div class="card-text">
      <h3 title="${title}">${title || name}</h3>
      <p class="card-names"><code>${name}</code> ${side !== '' && html`<span class="side">${side}</span>`}</p>
      ${result.map && html`<p class="card-names">${mapLine(result.map)}</p>`}
      ${description !== '' && html`<p class="description" title="${description}">${description}</p>`}
      ${warnings.length > 0 && warningsHtml(warnings)}
      ${stats.length > 0 && html`<dl hidden>${stats.map(([label, value]) => html`<dt>${label}</dt><dd>${value}</dd>`)}</dl>`}
    </div>
  </li>`;
}

function mapLine({ size, players }: NonNullable<CardData['map']>): string {
  return players ? `${size} · ${players} ${players === '1' ? 'player' : 'players'}` : size;
}

function pictureHtml({ name, title, file, preview, width = 1, height = 1 }: GalleryResult, stage: Stage): Markup {
  const url = urlOf(file);
  const shrinks = width > stage.width || height > stage.height;
  return html`<a class="stage ground${shrinks && ' shrinks'}" href="${url}">
    <img loading="lazy" src="${preview ? `data:image/png;base64,${base64Png(preview)}` : url}" width="${width}" height="${height}" alt="${title || name}">
  </a>`;
}

function failureHtml({ message }: GalleryResult): Markup {
  return html`<button type="button" class="stage failed"><b>Not drawn</b> <span>${message}</span></button>`;
}

function warningsHtml(warnings: Finding[]): Markup {
  const count = warnings.filter(isWarning).length;
  const tone = count > 0 ? 'warning' : 'note';
  return html`<details>
    <summary class="badge ${tone}">${counted(count || warnings.length, tone)}</summary>
    ${findingsHtml(warnings)}
  </details>`;
}

/** Going through UTF-8 replaces half a surrogate pair as the disk did; `encodeURIComponent` would throw on it. */
function urlOf(file: string): string {
  return Buffer.from(file).toString().split('/').map(encodeURIComponent).join('/');
}
