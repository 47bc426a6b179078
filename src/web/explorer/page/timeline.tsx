import type { JSX } from 'preact';
import { useLayoutEffect, useState } from 'preact/hooks';
import { LIMITS } from '../../../diagnostics/limits.js';
import { counted } from '../../../diagnostics/words.js';
import { TICKS_PER_SECOND } from '../../../formats/picture.js';
import { ALL_ACTIONS } from '../../../formats/value-types.js';
import { SETTLED_TICK } from '../../../script/actions.js';
import { IconButton, type Option, Select, Toggle } from '../../widgets/controls.js';
import { type Cycle, isBattlefield, isShowcase, type LookText, NEUTRAL } from '../protocol.js';
import { Field, Slider } from './fields.js';
import { type Answer, useAnswer } from './requests.js';
import { type ChangeView, urlOf, type View } from './view.js';

const ACTION_OPTIONS: Option<string>[] = [['', 'none'], ...ALL_ACTIONS.map((action) => [action, action] as const)];

interface TimelineProps {
  view: View;
  /** The action and the tick that are shown, whether the user or the view chose them. */
  shown: LookText;
  /** Why no action can be chosen. */
  disabled: string | undefined;
  cycle: Answer<Cycle> | undefined;
  change: ChangeView;
  togglePlay(): void;
}

export function Timeline({ view, shown, disabled, cycle, change, togglePlay }: TimelineProps): JSX.Element {
  const { action, tick = NEUTRAL.tick } = shown;
  const canChoose = isShowcase(view.look) && !view.look.pose;
  const isChoosing = canChoose && !view.look.action && !view.look.tick;
  // The showcase view draws no death.
  const actions = ACTION_OPTIONS.filter(([name]) => name !== 'die' || !isShowcase(view.look));
  const options: Option<string>[] = canChoose ? [['auto', 'best pose'], ...actions] : actions;
  function act(to: string): void {
    const isAction = to !== '' && to !== 'auto';
    const plays = isAction && !matchMedia('(prefers-reduced-motion: reduce)').matches;
    // An action is best seen from its start. With neither it nor a tick, the showcase view chooses both.
    const from = isAction ? '0' : canChoose && to === '' ? String(SETTLED_TICK) : '';
    change({ play: plays ? '1' : '', look: { action: isAction ? to : '', tick: from } });
  }
  const seek = (to: string | undefined): void => change({ play: '', look: { action: action ?? '', tick: to } });
  const span = spanOf(Number(view.look.tick), cycle?.data);
  function step(by: number): void {
    const to = Number(tick) + by;
    seek(String(cycle?.data ? within(span, to) : Math.max(0, Math.min(LIMITS.exploredTicks.most, to))));
  }
  const loop = (on: boolean): void =>
    change(on ? { loop: '1', play: '1', look: { action: action ?? '' } } : { loop: '', look: { tick } });
  return (
    <div class="timeline">
      {!isBattlefield(view.kind) && (
        <>
          <Field label="Action" disabled={disabled}>
            <Select
              label="Action"
              options={options}
              value={disabled ? '' : isChoosing ? 'auto' : (action ?? '')}
              onChange={act}
            />
          </Field>
          <Toggle label="Loop" value={view.loop !== ''} onChange={loop} />
        </>
      )}
      <div class="transport">
        <IconButton icon="previous" label="One tick back" onClick={() => step(-1)} />
        <IconButton icon={view.play ? 'pause' : 'play'} label={view.play ? 'Pause' : 'Play'} onClick={togglePlay} />
        <IconButton icon="next" label="One tick on" onClick={() => step(1)} />
      </div>
      <Field label="Tick">
        <Slider
          option="tick"
          label="Tick"
          text={tick}
          range={span}
          onChange={seek}
          onEdit={() => view.play && seek(tick)}
        />
      </Field>
      {cycle && <p class="caption">{cycle.error ?? (cycle.data && cycleText(cycle.data))}</p>}
    </div>
  );
}

function cycleText({ tick, frames, warnings }: Cycle): string {
  const length =
    frames === 1
      ? `Nothing moves from tick ${tick} on.`
      : `One cycle is ${counted(frames, 'tick')}, from tick ${tick}.`;
  return [length, ...warnings.map(({ message }) => message)].join(' ');
}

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
function spanOf(tick: number, cycle: Cycle | undefined): Span {
  if (cycle) return [cycle.tick, cycle.tick + cycle.frames - 1];
  return [0, Math.min(LIMITS.exploredTicks.most, Math.max(1, Math.ceil(tick / PLAYED_TICKS) || 1) * PLAYED_TICKS)];
}

function within([first, last]: Span, tick: number): number {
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
