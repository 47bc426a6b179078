import type { ComponentChildren, JSX } from 'preact';
import { useState } from 'preact/hooks';
import { filesOfLook, LOOK_OPTIONS, optionFromText } from '../../../look/options.js';
import { isModified } from '../../widgets/controls.js';
import type { LookText } from '../protocol.js';

interface FieldProps {
  label: string;
  /** Why it cannot be used. */
  disabled?: string;
  children: ComponentChildren;
}

/** A caption and its controls. */
export function Field({ label, disabled, children }: FieldProps): JSX.Element {
  return (
    <fieldset class="field" disabled={disabled !== undefined} title={disabled}>
      <span>{label}</span>
      {children}
    </fieldset>
  );
}

interface ValueBoxProps {
  option: keyof LookText;
  label: string;
  text: string | undefined;
  placeholder?: string;
  onChange(text: string): void;
  /** Comes when the box takes the focus. */
  onEdit?(): void;
}

const WITHOUT_FILES: LookText = {
  background: 'a palette index from 0 to 255, or a colour such as #203040',
  ground: 'a colour such as #607040',
};

/** Takes what the option's flag would, except a file. Anything else stays in the box, marked, until the focus leaves. */
export function ValueBox({ option, label, text = '', placeholder, onChange, onEdit }: ValueBoxProps): JSX.Element {
  const [typed, setTyped] = useState<string>();
  const { type } = LOOK_OPTIONS[option];
  const expects = WITHOUT_FILES[option] ?? type.expects;
  function isAllowed(word: string): boolean {
    const value = optionFromText(option, word);
    return word === '' || (type.read(value) !== undefined && filesOfLook({ [option]: value }).length === 0);
  }
  function take(word: string): void {
    setTyped(word);
    if (isAllowed(word.trim())) onChange(word.trim());
  }
  const isRefused = typed !== undefined && !isAllowed(typed.trim());
  return (
    <>
      <input
        class="value-box"
        aria-label={label}
        aria-invalid={isRefused}
        title={expects}
        placeholder={placeholder}
        autocomplete="off"
        spellcheck={false}
        value={typed ?? text}
        onInput={(event) => take(event.currentTarget.value)}
        onFocus={onEdit}
        onBlur={() => setTyped(undefined)}
      />
      {isRefused && <small class="refusal" role="status">{`"${typed}" is not ${expects}.`}</small>}
    </>
  );
}

interface SliderProps extends ValueBoxProps {
  range: readonly [least: number, most: number];
  /** Where the handle stands, if the text is no plain number. */
  position?: number;
}

export function Slider({ range: [min, max], position, ...box }: SliderProps): JSX.Element {
  return (
    <>
      <input
        type="range"
        aria-label={box.label}
        {...{ min, max }}
        value={position ?? box.text}
        onInput={(event) => box.onChange(event.currentTarget.value)}
      />
      <ValueBox {...box} />
    </>
  );
}

/** Lies over a picture that is being redrawn. It fades in late, so that a quick redraw shows nothing. */
export function Busy(): JSX.Element {
  return (
    <span class="busy" role="progressbar" aria-label="Drawing">
      Drawing…
    </span>
  );
}

const PAGE = 10;

/** The row to which a key leads in a list, if it is one that moves. `at` is −1 when no row is chosen. */
export function rowAfter(event: KeyboardEvent, at: number, count: number): number | undefined {
  const steps: Record<string, number> = {
    ArrowDown: 1,
    ArrowUp: -1,
    PageDown: PAGE,
    PageUp: -PAGE,
    Home: -count,
    End: count,
  };
  const step = steps[event.key];
  if (!step || isModified(event)) return undefined;
  event.preventDefault();
  return Math.max(0, Math.min(count - 1, at + step));
}
