import { expect, test } from 'vitest';
import { html } from '../../src/web/html.js';

test('a value stays text, in an element and in an attribute', () => {
  const text = `<b>&amp;"'`;
  const escaped = '&lt;b&gt;&amp;amp;&quot;&#39;';
  expect(html`<p title="${text}">${text}</p>`.source).toBe(`<p title="${escaped}">${escaped}</p>`);
});

test('markup and lists nest, and false and undefined leave nothing', () => {
  expect(html`<ul>${[html`<li>${0}</li>`, false, undefined, ['<']]}</ul>`.source).toBe('<ul><li>0</li>&lt;</ul>');
});

test("the template's line breaks go, and a value's stay", () => {
  const markup = html`<p id="a"
    class="b">
    ${'one\n two'}
  </p>`;
  expect(markup.source).toBe('<p id="a" class="b">one\n two</p>');
});
