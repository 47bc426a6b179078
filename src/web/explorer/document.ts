import { createHash } from 'node:crypto';
import { html } from '../html.js';
import { masthead, pageHtml } from '../page.js';

/** The page, and the policy under which it may run its own script and style, and load from no one but us. */
export function explorerDocument(source: string): { page: string; policy: string } {
  const body = html`${masthead('ta-raster explorer', source)}
    <div id="explorer"><noscript><p class="empty">The explorer needs JavaScript.</p></noscript></div>`;
  const page = pageHtml('explorer', 'ta-raster explorer', body);
  const hashOf = (tag: string): string => {
    const inline = page.slice(page.indexOf(`<${tag}>`) + `<${tag}>`.length, page.indexOf(`</${tag}>`));
    return `'sha256-${createHash('sha256').update(inline).digest('base64')}'`;
  };
  const policy = [
    "default-src 'none'",
    `script-src ${hashOf('script')}`,
    `style-src ${hashOf('style')}`,
    "img-src 'self' data: blob:",
    "connect-src 'self'",
    "base-uri 'none'",
    "form-action 'none'",
    "frame-ancestors 'none'",
  ];
  return { page, policy: policy.join('; ') };
}
