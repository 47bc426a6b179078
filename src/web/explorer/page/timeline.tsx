import type { JSX } from 'preact';
import { useLayoutEffect, useState } from 'preact/hooks';
import { LIMITS } from '../../../diagnostics/limits.js';
import { TICKS_PER_SECOND } from '../../../formats/picture.js';
import { ACTIONS } from '../../../script/actions.js';
import { IconButton, type Option, Select } from '../../widgets/controls.js';
import { type LookText, NEUTRAL } from '../protocol.js';
import { Field, Slider } from './fields.js';
import type { ChangeView, View } from './view.js';

const ACTION_OPTIONS: Option<string>[] = [['', 'none'], ...ACTIONS.map((action) => [action, action] as const)];

interface TimelineProps {
  view: View;
  /** The view's, at the tick that is playing. */
  look: LookText;
  /** Why no action can be chosen. */
  disabled: string | undefined;
  change: ChangeView;
  togglePlay(): void;
}

export function Timeline({ view, look, disabled, change, togglePlay }: TimelineProps): JSX.Element {
  // An action is best seen from its start.
  function act(action: string): void {
    const plays = action !== '' && !matchMedia('(prefers-reduced-motion: reduce)').matches;
    change({ play: plays ? '1' : '', look: { action, tick: action ? '0' : '' } });
  }
  const seek = (tick: string | undefined): void => change({ play: '', look: { tick } });
  return (
    <div class="timeline">
      <Field label="Action" disabled={disabled}>
        <Select label="Action" options={ACTION_OPTIONS} value={disabled ? '' : (look.action ?? '')} onChange={act} />
      </Field>
      <IconButton icon={view.play ? 'pause' : 'play'} label={view.play ? 'Pause' : 'Play'} onClick={togglePlay} />
      <Field label="Tick">
        <Slider
          option="tick"
          label="Tick"
          text={look.tick ?? NEUTRAL.tick}
          range={[0, lastTick(Number(view.look.tick))]}
          onChange={seek}
          onEdit={() => view.play && seek(look.tick)}
        />
      </Field>
    </div>
  );
}

const LOOP_TICKS = 20 * TICKS_PER_SECOND;

/** Where the timeline that holds this tick ends, and playing starts over. */
function lastTick(tick: number): number {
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
