import { readFileSync } from 'node:fs';
import type { ComponentChildren, JSX } from 'preact';
import { renderToString } from 'preact-render-to-string';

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

/** A page's script and style, as the build made them. */
export interface Bundled {
  script: string;
  style: string;
}

export function bundledPage(name: string): Bundled {
  const read = (extension: string): string =>
    readFileSync(new URL(`./pages/${name}.${extension}`, import.meta.url), 'utf8').trim();
  return { script: read('js'), style: read('css') };
}

/** One self-contained document, with the bundled script and style of the page `name` inline. */
export function pageHtml(name: string, title: string, body: JSX.Element): string {
  return documentHtml({ ...bundledPage(name), title }, body);
}

export function documentHtml(
  { script, style, title, policy }: Bundled & { title: string; policy?: string },
  body: JSX.Element,
): string {
  const page = (
    <html lang="en">
      <head>
        <meta charset="utf-8" />
        {policy && <meta http-equiv="Content-Security-Policy" content={policy} />}
        <meta name="viewport" content="width=device-width, initial-scale=1" />
        <meta name="generator" content="ta-raster" />
        <title>{title}</title>
        <link rel="icon" href={LOGO_URL} />
        <style dangerouslySetInnerHTML={{ __html: style }} />
        <script dangerouslySetInnerHTML={{ __html: script }} />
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
