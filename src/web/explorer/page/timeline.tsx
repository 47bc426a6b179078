import type { JSX } from 'preact';
import { ACTIONS } from '../../../script/actions.js';
import { type Option, Select } from '../../widgets/controls.js';
import { IconButton } from '../../widgets/icon.js';
import { type LookText, NEUTRAL } from '../protocol.js';
import { Field, Slider } from './fields.js';
import { lastTick } from './playback.js';
import type { ChangeView } from './use-view.js';
import type { View } from './view.js';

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
