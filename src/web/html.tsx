import { readFileSync } from 'node:fs';
import type { ComponentChildren, JSX } from 'preact';
import { renderToString } from 'preact-render-to-string';

import type { Picture } from '../formats/picture.js';
import { encodePng } from '../formats/png.js';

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
export function pageHtml(name: string, title: string, body: JSX.Element): string {
  const bundled = (extension: string): { __html: string } => ({
    __html: readFileSync(new URL(`./pages/${name}.${extension}`, import.meta.url), 'utf8').trim(),
  });
  const page = (
    <html lang="en">
      <head>
        <meta charset="utf-8" />
        <meta name="viewport" content="width=device-width, initial-scale=1" />
        <meta name="generator" content="ta-raster" />
        <title>{title}</title>
        <link rel="icon" href={LOGO_URL} />
        <style dangerouslySetInnerHTML={bundled('css')} />
        <script dangerouslySetInnerHTML={bundled('js')} />
      </head>
      <body>{body}</body>
    </html>
  );
  return `<!doctype html>${renderToString(page)}\n`;
}

/** The head of a page. `startPage` puts the theme switch into it. */
export function Masthead({ title, children }: { title: string; children: ComponentChildren }): JSX.Element {
  return (
    <header class="masthead">
      <img class="logo" src={LOGO_URL} alt="" width="36" height="36" />
      <div class="masthead-text">
        <h1>{title}</h1>
        <p>{children}</p>
      </div>
      <div id="theme" />
    </header>
  );
}

export const pngUrl = (png: Uint8Array): string => `data:image/png;base64,${Buffer.from(png).toString('base64')}`;

export const base64Png = (picture: Picture): string => Buffer.from(encodePng(picture)).toString('base64');
