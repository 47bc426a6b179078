import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import type { Locator } from 'playwright-core';
import { importBesideBundle } from '../support/build.js';

/** Text that would end a script, a comment, an attribute or a string, or run, if a page took it for anything else. */
export const AWKWARD = `</script><!-- "'><img src=x onerror="document.title='ran'"> &lt \u2028 $& \\ end`;

export const pageIn = (folder: string) => pathToFileURL(join(folder, 'index.html')).href;

/** The module that writes a page, bundled so that it finds the pages' scripts and styles. */
export const bundled = <Module>(name: string, module = 'html') =>
  importBesideBundle<Module>(`export * from './web/${name}/${module}.js';`);

/** How many CSS pixels each pixel of an image takes. */
export const zoomOf = (image: Locator) =>
  image.evaluate((element: HTMLImageElement) => element.getBoundingClientRect().width / element.naturalWidth);

export const overflowsSideways = () => document.documentElement.scrollWidth > innerWidth;
