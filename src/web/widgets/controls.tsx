import type { JSX } from 'preact';
import { useEffect, useRef, useState } from 'preact/hooks';
import { Icon } from './icon.js';

export type Option<Value> = readonly [value: Value, text: string];

interface ChoiceProps<Value> {
  label: string;
  options: readonly Option<Value>[];
  value: Value;
  onChange(value: Value): void;
}

let groups = 0;

/** One of a few values, as a row of radio buttons. */
export function Choice<Value>({ label, options, value, onChange }: ChoiceProps<Value>): JSX.Element {
  // Preact's own ids repeat from root to root, which would join the buttons of different rows.
  const [name] = useState(() => `choice-${groups++}`);
  return (
    <div class="choice" role="radiogroup" aria-label={label}>
      {options.map(([option, text]) => (
        <label key={text}>
          <input type="radio" name={name} checked={option === value} onChange={() => onChange(option)} />
          <span>{text}</span>
        </label>
      ))}
    </div>
  );
}

/** One of many values. */
export function Select({ label, options, value, onChange }: ChoiceProps<string>): JSX.Element {
  return (
    <select class="select" aria-label={label} value={value} onChange={(event) => onChange(event.currentTarget.value)}>
      {options.map(([option, text]) => (
        <option key={option} value={option}>
          {text}
        </option>
      ))}
    </select>
  );
}

export function Toggle({ label, value, onChange }: Omit<ChoiceProps<boolean>, 'options'>): JSX.Element {
  return (
    <label class="button toggle">
      <input type="checkbox" checked={value} onChange={(event) => onChange(event.currentTarget.checked)} />
      {label}
    </label>
  );
}

export function CopyButton({ text, label = 'Copy' }: { text: string; label?: string }): JSX.Element {
  const button = useRef<HTMLButtonElement>(null);
  const [outcome, setOutcome] = useState<'Copied' | 'Not copied'>();
  useEffect(() => {
    const timer = outcome && setTimeout(() => setOutcome(undefined), 2000);
    return () => clearTimeout(timer);
  }, [outcome]);
  async function copy(): Promise<void> {
    setOutcome((await copyText(text)) ? 'Copied' : 'Not copied');
    button.current?.focus();
  }
  return (
    <button ref={button} type="button" class="button" aria-live="polite" onClick={copy}>
      <Icon name={outcome === 'Copied' ? 'done' : 'copy'} />
      {outcome ?? label}
    </button>
  );
}

async function copyText(text: string): Promise<boolean> {
  try {
    await navigator.clipboard.writeText(text);
    return true;
  } catch {
    // A page served over plain HTTP, as many CI servers do, has only the older way.
    const field = Object.assign(document.createElement('textarea'), { value: text, className: 'unseen' });
    document.body.append(field);
    field.select();
    const copied = document.execCommand('copy');
    field.remove();
    return copied;
  }
}
