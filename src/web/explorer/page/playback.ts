import { useLayoutEffect, useState } from 'preact/hooks';
import { LIMITS } from '../../../diagnostics/limits.js';
import { TICKS_PER_SECOND } from '../../../formats/picture.js';

const LOOP_TICKS = 20 * TICKS_PER_SECOND;

/** Where the timeline that holds this tick ends, and playing starts over. */
export function lastTick(tick: number): number {
  return Math.min(LIMITS.exploredTicks.most, Math.max(1, Math.ceil(tick / LOOP_TICKS) || 1) * LOOP_TICKS);
}

/** The tick to show. It follows the clock, so a slow picture costs frames and never speed. */
export function usePlayback(playing: boolean, start: number): number {
  const [played, setPlayed] = useState(0);
  useLayoutEffect(() => {
    setPlayed(0);
    if (!playing) return;
    const began = performance.now();
    let request = requestAnimationFrame(function advance() {
      setPlayed(Math.floor(((performance.now() - began) * TICKS_PER_SECOND) / 1000));
      request = requestAnimationFrame(advance);
    });
    return () => cancelAnimationFrame(request);
  }, [playing, start]);
  return playing ? (start + played) % (lastTick(start) + 1) : start;
}
