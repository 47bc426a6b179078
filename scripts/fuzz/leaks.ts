// The kernel's memory outlives each drawing. A damaged file must neither show what lies there nor spoil it.

import type { Subject } from '../../src/assets/subject.js';
import type { Picture } from '../../src/formats/picture.js';
import { renderFrames } from '../../src/library.js';
import type { FullLook } from '../../src/look/look.js';
import * as memory from '../../src/raster/memory.js';
import { MOD } from './mod.js';
import { openTree } from './tree.js';

/** More than nearly any case draws in. */
const LITTER_BYTES = 256 * 1024;

const known = openTree(MOD).load('tank');
const drawKnown = (): Picture[] => renderFrames(known, { structure: true, shadow: true, heading: 150, background: 30 });
const KNOWN_PICTURES = drawKnown();

const areEqual = (some: Picture[], others: Picture[]): boolean =>
  some.length === others.length &&
  some.every(({ width, pixels }, at) => width === others[at].width && Buffer.compare(pixels, others[at].pixels) === 0);

/** Its mesh, textures and tables stay in the kernel's cache, where a stray write would change them. */
export function checkKnownSubject(): void {
  if (!areEqual(drawKnown(), KNOWN_PICTURES)) throw new Error('A sound subject has changed since this case was drawn.');
}

function litter(byte: number): void {
  memory.scope(() => {
    const at = memory.allocate(LITTER_BYTES);
    memory.bytes.fill(byte, at, at + LITTER_BYTES);
  });
}

/** Draws over two different kinds of leftovers, and throws unless the pictures are the same. */
export function drawTwice(subject: Subject, look: FullLook, draw = renderFrames): Picture[] {
  litter(0xa5);
  const first = draw(subject, look);
  litter(0);
  checkKnownSubject();
  if (!areEqual(first, draw(subject, look))) throw new Error('The picture depends on what was drawn before it.');
  return first;
}
