import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { build } from 'esbuild';
import type { Locator } from 'playwright-core';
import { projectPath } from '../support/files.js';

/** Text that would end a script, a comment, an attribute or a string, or run, if a page took it for anything else. */
export const AWKWARD = `</script><!-- "'><img src=x onerror="document.title='ran'"> &lt \u2028 $& \\ end`;

export const pageIn = (folder: string) => pathToFileURL(join(folder, 'index.html')).href;

/** The module that writes a page, bundled into the folder of a bundle so that it finds the pages' scripts and styles. */
export async function bundled<Module>(name: string, folder: string, module = 'html'): Promise<Module> {
  const outfile = join(folder, `web-${name}.js`);
  const entryPoints = [projectPath('src', 'web', name, `${module}.ts`)];
  await build({ entryPoints, outfile, bundle: true, format: 'esm', platform: 'node', packages: 'external' });
  return import(pathToFileURL(outfile).href);
}

/** How many CSS pixels each pixel of an image takes. */
export const zoomOf = (image: Locator) =>
  image.evaluate((element: HTMLImageElement) => element.getBoundingClientRect().width / element.naturalWidth);

export const overflowsSideways = () => document.documentElement.scrollWidth > innerWidth;
