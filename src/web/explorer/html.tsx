import { Masthead, pageHtml } from '../html.js';

const TITLE = 'ta-raster explorer';

export function explorerHtml(source: string): string {
  return pageHtml(
    'explorer',
    TITLE,
    <>
      <Masthead title={TITLE}>{source}</Masthead>
      <div id="explorer">
        <noscript>
          <p class="empty">The explorer needs JavaScript.</p>
        </noscript>
      </div>
    </>,
  );
}
