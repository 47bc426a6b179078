import type { BatchResult } from '../batch/result.js';
import type { Finding } from '../diagnostics/finding.js';
import { isWarning } from '../diagnostics/finding.js';
import { counted } from '../diagnostics/words.js';
import type { Stage } from './gallery-stage.js';
import { html, type Markup } from './html.js';

/** One picture of the gallery. The page's script has no other data: gallery/cards.ts reads this markup. */
export function cardHtml(result: BatchResult, stage: Stage): Markup {
  const { name, kind, look, title, description, side, warnings, status, width = 1, height = 1 } = result;
  return html`<li class="card" data-kind="${kind}" data-look="${look ?? ''}" style="--w:${width};--h:${height}">
    ${status === 'error' ? failureHtml(result) : pictureHtml(result, stage)}
    <div class="card-text">
      <h3 title="${title}">${title || name}</h3>
      <p class="card-names"><code>${name}</code> ${side !== '' && html`<span class="side">${side}</span>`}</p>
      ${description !== '' && html`<p class="description" title="${description}">${description}</p>`}
      ${warnings.length > 0 && warningsHtml(warnings)}
    </div>
  </li>`;
}

export function findingHtml({ rule, severity, message }: Finding): Markup {
  return html`<li class="${severity}"><code>${rule}</code> <span>${message}</span></li>`;
}

function pictureHtml({ name, title, file, width = 1, height = 1 }: BatchResult, stage: Stage): Markup {
  const url = urlOf(file);
  const shrinks = width > stage.width || height > stage.height;
  return html`<a class="stage ground${shrinks && ' shrinks'}" href="${url}">
    <img loading="lazy" src="${url}" width="${width}" height="${height}" alt="${title || name}">
  </a>`;
}

function failureHtml({ message }: BatchResult): Markup {
  return html`<button type="button" class="stage failed"><b>Not drawn</b> <span>${message}</span></button>`;
}

function warningsHtml(warnings: Finding[]): Markup {
  const count = warnings.filter(isWarning).length;
  const tone = count > 0 ? 'warning' : 'note';
  return html`<details>
    <summary class="badge ${tone}">${counted(count || warnings.length, tone)}</summary>
    <ul class="findings">${warnings.map(findingHtml)}</ul>
  </details>`;
}

/** Going through UTF-8 replaces half a surrogate pair as the disk did; `encodeURIComponent` would throw on it. */
function urlOf(file: string): string {
  return Buffer.from(file).toString().split('/').map(encodeURIComponent).join('/');
}
