import type { JSX } from 'preact';
import { LIMITS } from '../../../diagnostics/limits.js';
import { counted } from '../../../diagnostics/words.js';
import { ALL_ACTIONS } from '../../../formats/value-types.js';
import { SETTLED_TICK } from '../../../script/actions.js';
import { asOptions, IconButton, type Option, Select, Toggle, wantsStillness } from '../../widgets/controls.js';
import { type Cycle, isBattlefield, isShowcase, NEUTRAL } from '../protocol.js';
import { Field, Slider } from './fields.js';
import { spanOf, within } from './playback.js';
import { usePage } from './state.js';

const ACTION_OPTIONS: Option<string>[] = [['', 'none'], ...asOptions(ALL_ACTIONS)];

export function Timeline(): JSX.Element {
  const { view, shown, frame, cycle, change, togglePlay } = usePage();
  const disabled = frame?.disabled.action;
  const { action, tick = NEUTRAL.tick } = shown;
  const canChoose = isShowcase(view.look) && !view.look.pose;
  const isChoosing = canChoose && !view.look.action && !view.look.tick;
  // The showcase view draws no death.
  const actions = ACTION_OPTIONS.filter(([name]) => name !== 'die' || !isShowcase(view.look));
  const options: Option<string>[] = canChoose ? [['auto', 'best pose'], ...actions] : actions;
  function act(to: string): void {
    const isAction = to !== '' && to !== 'auto';
    const plays = isAction && !wantsStillness();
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
