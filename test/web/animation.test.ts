import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { useBrowser } from '../support/browser.js';
import { useCli } from '../support/cli.js';
import { projectPath, tempFolder } from '../support/files.js';
import { pageIn } from './support.js';

const cli = useCli();
const browserTest = useBrowser();

/** Runs in the page. */
async function decodeFrames(bytes: number[]) {
  const decoder = new ImageDecoder({ data: Uint8Array.from(bytes), type: 'image/png' });
  await Promise.all([decoder.tracks.ready, decoder.completed]);
  const { frameCount, repetitionCount } = decoder.tracks.selectedTrack as ImageTrack;
  const frames = [];
  for (let frameIndex = 0; frameIndex < frameCount; frameIndex++) {
    const { image } = await decoder.decode({ frameIndex });
    const pixels = new Uint8Array(image.allocationSize());
    await image.copyTo(pixels);
    frames.push({ pixels: pixels.join(), microseconds: image.duration });
  }
  return { frames, repetitionCount };
}

for (const [format, flags] of Object.entries({ indexed: [], RGBA: ['--size', '48'] })) {
  browserTest(`Chromium plays an animated ${format} PNG`, async (open) => {
    const cwd = tempFolder();
    const args = ['batch', projectPath('sample'), 'radar', '-o', '.', '--gallery', '--frames', '5', '--step', '6'];
    expect(await cli([...args, ...flags], { cwd })).toMatchObject({ status: 0 });
    const { page } = await open(pageIn(cwd));
    const { frames, repetitionCount } = await page.evaluate(decodeFrames, [...readFileSync(join(cwd, 'radar.png'))]);
    expect(frames.map(({ microseconds }) => microseconds)).toEqual(Array(5).fill(200_000));
    expect(new Set(frames.map(({ pixels }) => pixels)).size).toBe(5);
    expect(repetitionCount).toBe(Number.POSITIVE_INFINITY);
  });
}
