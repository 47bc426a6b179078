import type { BatchResult } from '../batch/result.js';
import type { Finding } from '../diagnostics/finding.js';
import { isWarning } from '../diagnostics/finding.js';
import { counted, grouped } from '../diagnostics/words.js';
import { cardHtml, findingHtml } from './gallery-card.js';
import { stageFor } from './gallery-stage.js';
import { html, type Markup } from './html.js';
import { masthead, pageHtml } from './page.js';

/** The page that shows a batch's pictures, for the folder that holds them. It is whole without its script. */
export function galleryHtml(results: BatchResult[], title: string): string {
  const shown = results.filter(({ status }) => status !== 'removed');
  const common = commonWarnings(shown);
  const said = new Set(common.map(({ message }) => message));
  const cards = shown.map((result) => ({
    ...result,
    warnings: result.warnings.filter(({ message }) => !said.has(message)),
  }));
  const looks = [...new Set(cards.map(({ look }) => look))];
  const body = html`
    ${masthead(title, summaryOf(cards))}
    <div id="toolbar" class="toolbar"></div>
    <main id="cards">
      ${common.length > 0 && commonHtml(common)}
      ${looks.map((look) => lookHtml(look, cards))}
      ${cards.length === 0 && html`<div class="empty"><h2>No pictures</h2><p>The batch drew nothing.</p></div>`}
      <div id="no-match"></div>
    </main>
    <footer class="footer">Drawn by ta-raster</footer>`;
  return pageHtml('gallery', title, body);
}

const subjectCount = (results: BatchResult[]): number => new Set(results.map(({ kind, name }) => kind + name)).size;

/** What is wrong with every picture, such as a missing palette, would hide what is wrong with one. */
function commonWarnings(results: BatchResult[]): Finding[] {
  const drawn = results.filter(({ status }) => status !== 'error');
  if (subjectCount(drawn) < 2) return [];
  return drawn[0].warnings.filter(({ message }) =>
    drawn.every(({ warnings }) => warnings.some((warning) => warning.message === message)),
  );
}

function commonHtml(warnings: Finding[]): Markup {
  return html`<aside class="notice ${warnings.some(isWarning) ? 'warning' : 'note'}">
    <h2>For every picture</h2>
    <ul class="findings">${warnings.map(findingHtml)}</ul>
  </aside>`;
}

function summaryOf(results: BatchResult[]): string {
  const kinds = [...new Set(results.map(({ kind }) => kind))];
  const subjects = kinds.map((kind) => counted(subjectCount(results.filter((result) => result.kind === kind)), kind));
  const failed = results.filter(({ status }) => status === 'error').length;
  const warned = subjectCount(results.filter(({ warnings }) => warnings.some(isWarning)));
  return [
    ...subjects,
    counted(results.length - failed, 'picture'),
    ...(warned > 0 ? [`${grouped(warned)} with warnings`] : []),
    ...(failed > 0 ? [`${grouped(failed)} not drawn`] : []),
  ].join(' · ');
}

/** Each look has a grid of its own, since its pictures have sizes of their own. */
function lookHtml(look: string | null, all: BatchResult[]): Markup {
  const results = all.filter((result) => result.look === look);
  const stage = stageFor(results);
  return html`<section class="look" data-group style="--fit-w:${stage.width}px;--fit-h:${stage.height}px">
    ${look === null ? html`<h2 class="unseen">Pictures</h2>` : html`<h2 class="section-title">${look}</h2>`}
    <ul class="grid">${results.map((result) => cardHtml(result, stage))}</ul>
  </section>`;
}
