import { readFileSync } from 'node:fs';
import { html, Markup } from './html.js';
import { LOGO_URL } from './logo.js';

/** One self-contained document, with the bundled script and style of the entry `name` of pages/ inline. */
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
