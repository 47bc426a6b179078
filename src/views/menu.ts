// The picture of a build menu: its pages side by side, or one of them.

import type { Menu } from '../assets/subject.js';
import { TaRasterError } from '../diagnostics/error.js';
import { checkPictureSize } from '../diagnostics/limits.js';
import { type Page, paintPage } from '../game/menu/page.js';
import { type BaseRequest, baseRequest, isAnimated, type Size, sizeOf, timelineOf } from '../look/request.js';
import { TRANSPARENT } from '../model/colors.js';
import type { Origin } from '../raster/image.js';
import { type Canvas, pictureOn } from './canvas.js';
import { checkPreviewSize, fitInto, fromPreview, resample } from './preview.js';
import type { Rendering, Tracer, View } from './view.js';

export interface MenuRequest extends BaseRequest<Menu> {
  view: 'menu';
  pages: readonly Page[];
  size: Size | undefined;
}

export const menuView: View<MenuRequest> = {
  title: 'a menu',
  kinds: ['menu'],
  takes: ['page', 'zoom', 'size', 'scale'],
  ignores: ['team', 'samples', 'shadow', 'script', 'shading', 'antialias'],
  clashes: [{ refuses: ['frames'], holds: isAnimated, problem: () => 'is not for a menu, in which nothing moves.' }],
  checkLimits: checkPreviewSize,
  request: (subject, options) => ({
    ...baseRequest(subject, options, timelineOf(options)),
    view: 'menu',
    pages: options.page === undefined ? subject.pages : [pageOf(subject, options.page)],
    size: sizeOf(options),
  }),
  draw: drawMenu,
};

function pageOf({ name, pages, file }: Menu, number: number): Page {
  const found = pages.find(({ page }) => page === number);
  if (found) return found;
  const problem = `The menu of ${name} has no page ${number}, only ${pages.map(({ page }) => page).join(', ')}.`;
  throw new TaRasterError('not-found', problem, { file, options: ['page'] });
}

/** Index 0 fills the room under a page that is shorter than the others. */
function drawMenu({ subject, pages, size, zoom, background }: MenuRequest): Rendering {
  const { colors, file, warnings } = subject;
  const width = pages.reduce((sum, page) => sum + page.width, 0);
  const height = Math.max(...pages.map((page) => page.height));
  checkPictureSize(width * zoom, height * zoom, file);

  const pixels = new Uint8Array(width * height);
  let right = 0;
  const placed = pages.map((page) => {
    const painted = paintPage(page, colors);
    const left = right;
    for (let y = 0; y < page.height; y++)
      pixels.set(painted.pixels.subarray(y * page.width, (y + 1) * page.width), y * width + left);
    right += page.width;
    return { left, originAt: originsOf(page, painted.owners) };
  });

  const box = { left: 0, top: 0, width, height };
  const fit = size && fitInto(box, size, colors, background);
  const exact: Canvas = { box, hotspot: { x: 0, y: 0 }, format: 'indexed', samples: 1, colors, tile: undefined };
  const canvas = fit?.canvas ?? exact;
  const picture = pictureOn(canvas, fit ? resample(fit, [pixels], colors.palette) : pixels);
  if (picture.format === 'indexed') picture.palette[TRANSPARENT * 4 + 3] = 255;
  const tracer: Tracer = (x, y) => {
    const point = fit ? fromPreview(fit, x, y) : { x, y };
    if (!point) return undefined;
    const shown = placed.findLast(({ left }) => left <= point.x);
    return shown?.originAt(point.x - shown.left, point.y);
  };
  return { pictures: [picture], canvas, warnings: [...warnings], trace: () => tracer, fitScale: fit?.fitScale };
}

function originsOf({ page, width, height, buttons }: Page, owners: Int32Array): (x: number, y: number) => Origin {
  const panel: Origin = { type: 'panel', page };
  const things = buttons.map(
    ({ name, gadget, art }): Origin => ({ type: 'button', name, page, gadget, gaf: art?.gaf ?? null }),
  );
  return (x, y) => (y < height ? (things[owners[y * width + x]] ?? panel) : undefined);
}
