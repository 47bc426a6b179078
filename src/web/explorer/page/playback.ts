// Which tick shows while the view plays, and how far a product is built by then.

import { useLayoutEffect, useState } from 'preact/hooks';
import { LIMITS } from '../../../diagnostics/limits.js';
import { TICKS_PER_SECOND } from '../../../formats/picture.js';
import { type Cycle, isBattlefield, type LookText, NEUTRAL } from '../protocol.js';
import { type Answer, useAnswer } from './requests.js';
import { urlOf, type View } from './view.js';

/** The cycle that the view loops over, once it is known. */
export function useCycle({ name, kind, loop, look }: View, version: string | undefined): Answer<Cycle> | undefined {
  const { action, script, structure, built, product, pose, hide, show, shadow, effects } = builtAt(look);
  const timed = { action, script, structure, built, product, pose, hide, show, shadow, effects };
  const url = loop && kind && !isBattlefield(kind) ? urlOf('/loop.json', { name, kind, ...timed }) : undefined;
  const answer = useAnswer<Cycle>(url, version);
  return url && answer?.url === url ? answer : undefined;
}

const PLAYED_TICKS = 20 * TICKS_PER_SECOND;

type Span = readonly [first: number, last: number];

/** The ticks after which playing starts over: the cycle's, or those of the timeline that holds this tick. */
export function spanOf(tick: number, cycle: Cycle | undefined): Span {
  if (cycle) return [cycle.tick, cycle.tick + cycle.frames - 1];
  return [0, Math.min(LIMITS.exploredTicks.most, Math.max(1, Math.ceil(tick / PLAYED_TICKS) || 1) * PLAYED_TICKS)];
}

export function within([first, last]: Span, tick: number): number {
  const length = last - first + 1;
  return first + ((((tick - first) % length) + length) % length);
}

/** The view's look at the tick to show. That follows the clock, so a slow picture costs frames and never speed. */
export function usePlayback({ play, look }: View, cycle: Cycle | undefined): LookText {
  const start = Number(look.tick ?? NEUTRAL.tick);
  const [played, setPlayed] = useState(0);
  useLayoutEffect(() => {
    setPlayed(0);
    if (!play) return;
    const began = performance.now();
    let request = requestAnimationFrame(function advance() {
      setPlayed(Math.floor(((performance.now() - began) * TICKS_PER_SECOND) / 1000));
      request = requestAnimationFrame(advance);
    });
    return () => cancelAnimationFrame(request);
  }, [play, start]);
  if (!play) return builtAt(look);
  return builtAt({ ...look, built: builtInPlay(look), tick: String(within(spanOf(start, cycle), start + played)) });
}

export const WHOLE_BUILD = '0..100';

/** While the view plays, a product goes on to its end. */
export function builtInPlay({ product, built }: LookText): string | undefined {
  if (!product || built?.includes('..')) return built;
  return Number(built) < 100 ? `${built}..100` : WHOLE_BUILD;
}

/** A range in Built spreads over the timeline, as it does over the frames of an animation. */
export function builtAt(look: LookText): LookText {
  const [from, to] = (look.built ?? '').split('..').map(Number);
  if (to === undefined) return look;
  const tick = Number(look.tick ?? NEUTRAL.tick);
  const share = tick / spanOf(tick, undefined)[1];
  return { ...look, built: String(Math.round(from + (to - from) * share)) };
}
