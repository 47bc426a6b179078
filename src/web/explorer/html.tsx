// The explorer's page, as `serve` sends it and as one file. Each may run its own script and style, and no other.

import { createHash } from 'node:crypto';
import type { JSX } from 'preact';
import { type Bundled, bundledPage, documentHtml, Masthead } from '../html.js';

const TITLE = 'ta-raster explorer';

function policyFor({ script, style }: Bundled, more: Record<string, string>): string {
  const hashOf = (inline: string): string => `'sha256-${createHash('sha256').update(inline).digest('base64')}'`;
  const { 'script-src': scripts = '', ...others } = more;
  const directives = {
    'default-src': "'none'",
    'script-src': `${hashOf(script)} ${scripts}`.trim(),
    'style-src': hashOf(style),
    'img-src': 'data: blob:',
    'base-uri': "'none'",
    'form-action': "'none'",
    ...others,
  };
  return Object.entries(directives)
    .map((directive) => directive.join(' '))
    .join('; ');
}

function Body({ source }: { source: string }): JSX.Element {
  return (
    <>
      <Masthead title={TITLE}>
        <span id="sources">{source}</span>
      </Masthead>
      <div id="explorer">
        <noscript>
          <p class="empty">The explorer needs JavaScript.</p>
        </noscript>
      </div>
    </>
  );
}

export function servedPage(source: string): { page: string; policy: string } {
  const bundled = bundledPage('explorer');
  return {
    page: documentHtml({ ...bundled, title: TITLE }, <Body source={source} />),
    policy: policyFor(bundled, {
      'img-src': "'self' data: blob:",
      'connect-src': "'self'",
      'frame-ancestors': "'none'",
    }),
  };
}

/** `data` holds texts for the script to find by their ids. The policy lets the page make no request at all. */
export function standalonePage(bundled: Bundled, data: Record<string, string>): string {
  const policy = policyFor(bundled, { 'script-src': "'wasm-unsafe-eval'", 'worker-src': 'blob:' });
  const blocks = Object.entries(data).map(([id, text]) => (
    <script key={id} id={id} type="text/plain" dangerouslySetInnerHTML={{ __html: text }} />
  ));
  return documentHtml(
    { ...bundled, title: TITLE, policy },
    <>
      <Body source="" />
      {blocks}
    </>,
  );
}
