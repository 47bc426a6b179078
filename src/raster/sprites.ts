// Packs flat art for the kernel: sprites, and the tiles of a map.

import type { SpritePart } from '../formats/gaf.js';
import { TILE_BYTES, TILE_SIDE } from '../formats/tnt.js';
import { TRANSPARENT } from '../model/colors.js';
import type { Box } from './box.js';
import { COVERAGE_KEYS, type Image, imageOver } from './image.js';
import { allocate, bytes, makeResident, residentAt, words } from './memory.js';

/** A sprite with its origin at a point, inside a `scope`. In a sprite, index 1 is a colour like any other. */
export function spriteImage(part: SpritePart, x: number, y: number): Image {
  const { width, height, originX, originY } = part;
  const keys = residentAt(part) ?? packSprite(part);
  const [left, top, colors] = [x - originX, y - originY, keys + width * height * 2];
  return { left, top, width, height, colors, keys, keyMask: COVERAGE_KEYS, traces: 0, origins: undefined };
}

function packSprite(part: SpritePart): number {
  const { pixels, coverage } = part;
  const keys = makeResident(part, pixels.length * 3);
  new Uint16Array(bytes.buffer, keys, pixels.length).set(coverage);
  for (let at = 0, to = keys + pixels.length * 2; at < pixels.length; at++, to++) {
    bytes[to] = coverage[at] ? pixels[at] : TRANSPARENT;
  }
  return keys;
}

/** A screen of one colour, inside a `scope`. */
export function plainScreen(area: Box, color: number): Image {
  const screen = imageOver(area, allocate(area.width * area.height));
  bytes.fill(color, screen.colors, screen.colors + area.width * area.height);
  return screen;
}

const TILE_ROW_WORDS = TILE_SIDE >> 2;
const TILE_WORDS = TILE_BYTES >> 2;
const NO_TILE = new Int32Array(TILE_WORDS);

/** A screen of whole tiles around an area, so that each is copied word by word. Where there is no tile it is index 0. */
export function tiledScreen(
  area: Box,
  tiles: Uint8Array,
  tileAt: (column: number, row: number) => number | undefined,
): Image {
  const [firstColumn, firstRow] = [area.left >> 5, area.top >> 5];
  const columns = ((area.left + area.width - 1) >> 5) - firstColumn + 1;
  const rows = ((area.top + area.height - 1) >> 5) - firstRow + 1;
  const box = {
    left: firstColumn * TILE_SIDE,
    top: firstRow * TILE_SIDE,
    width: columns * TILE_SIDE,
    height: rows * TILE_SIDE,
  };
  const screen = imageOver(box, allocate(box.width * box.height));
  const tileWords = new Int32Array(tiles.buffer, tiles.byteOffset, tiles.length / 4);
  const stride = box.width >> 2;
  for (let row = 0; row < rows; row++) {
    for (let column = 0; column < columns; column++) {
      const tile = tileAt(firstColumn + column, firstRow + row);
      const to = (screen.colors >> 2) + row * TILE_SIDE * stride + column * TILE_ROW_WORDS;
      copyTile(tile === undefined ? NO_TILE : tileWords, (tile ?? 0) * TILE_WORDS, words, to, stride);
    }
  }
  return screen;
}

function copyTile(tiles: Int32Array, first: number, screen: Int32Array, corner: number, stride: number): void {
  for (let from = first, to = corner; from < first + TILE_WORDS; from += TILE_ROW_WORDS, to += stride) {
    screen[to] = tiles[from];
    screen[to + 1] = tiles[from + 1];
    screen[to + 2] = tiles[from + 2];
    screen[to + 3] = tiles[from + 3];
    screen[to + 4] = tiles[from + 4];
    screen[to + 5] = tiles[from + 5];
    screen[to + 6] = tiles[from + 6];
    screen[to + 7] = tiles[from + 7];
  }
}
