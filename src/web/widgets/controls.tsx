import type { ComponentChildren, JSX } from 'preact';
import { useEffect, useLayoutEffect, useRef, useState } from 'preact/hooks';
import type { Finding } from '../../diagnostics/finding.js';

const OUTLINES = {
  search: 'M7 2.5a4.5 4.5 0 1 0 0 9a4.5 4.5 0 0 0 0-9M10.5 10.5L14 14',
  sun: 'M8 5a3 3 0 1 0 0 6a3 3 0 0 0 0-6M8 1v1M8 14v1M1 8h1M14 8h1M3 3l.8.8M13 13l-.8-.8M3 13l.8-.8M13 3l-.8.8',
  moon: 'M13.5 9.5A6 6 0 1 1 6.5 2.5a5.2 5.2 0 0 0 7 7',
  close: 'M3.5 3.5l9 9M12.5 3.5l-9 9',
  previous: 'M10 3L5 8l5 5',
  next: 'M6 3l5 5l-5 5',
  play: 'M4.5 3v10L13 8z',
  pause: 'M5.5 3v10M10.5 3v10',
  copy: 'M6 6h8v8H6zM3.5 10H2V2h8v1.5',
  done: 'M3 8.5l3.5 3.5L13 4.5',
};

type IconName = keyof typeof OUTLINES;

export function Icon({ name }: { name: IconName }): JSX.Element {
  return (
    <svg class="icon" viewBox="0 0 16 16" aria-hidden="true">
      <path d={OUTLINES[name]} />
    </svg>
  );
}

interface ButtonProps {
  label: string;
  /** What it does, where the label is too short to tell. */
  name?: string;
  isMain?: boolean;
  disabled?: boolean;
  onClick(event: MouseEvent): void;
}

export function Button({ label, name, isMain, ...rest }: ButtonProps): JSX.Element {
  return (
    <button type="button" class={isMain ? 'button main' : 'button'} aria-label={name} title={name} {...rest}>
      {label}
    </button>
  );
}

interface IconButtonProps {
  icon: IconName;
  label: string;
  onClick(): void;
}

export function IconButton({ icon, label, onClick }: IconButtonProps): JSX.Element {
  return (
    <button type="button" class="button square" aria-label={label} title={label} onClick={onClick}>
      <Icon name={icon} />
    </button>
  );
}

export type Option<Value> = readonly [value: Value, text: string];

export const asOptions = (names: readonly string[]): Option<string>[] => names.map((name) => [name, name]);

/** Such a key or click is left to the browser. */
export const isModified = ({ altKey, ctrlKey, metaKey }: KeyboardEvent | MouseEvent): boolean =>
  altKey || ctrlKey || metaKey;

export const wantsStillness = (): boolean => matchMedia('(prefers-reduced-motion: reduce)').matches;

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

interface ToggleProps extends Omit<ChoiceProps<boolean>, 'options'> {
  /** For a screen reader, where the label leans on what stands beside it. */
  name?: string;
}

export function Toggle({ label, name, value, onChange }: ToggleProps): JSX.Element {
  return (
    <label class="button toggle">
      <input
        type="checkbox"
        aria-label={name}
        checked={value}
        onChange={(event) => onChange(event.currentTarget.checked)}
      />
      {label}
    </label>
  );
}

interface FileButtonProps {
  label: string;
  /** For a screen reader. */
  name: string;
  accept?: string;
  takes?: 'files' | 'folder';
  onChoose(files: File[]): void;
}

export function FileButton({ label, name, accept, takes, onChoose }: FileButtonProps): JSX.Element {
  function take(input: HTMLInputElement): void {
    const files = [...(input.files ?? [])];
    // So that the same file can be chosen again.
    input.value = '';
    if (files.length > 0) onChoose(files);
  }
  return (
    <label class="button file-button" title={name}>
      <input
        type="file"
        aria-label={name}
        accept={accept}
        multiple={takes === 'files'}
        {...(takes === 'folder' && { webkitdirectory: true })}
        onChange={(event) => take(event.currentTarget)}
      />
      {label}
    </label>
  );
}

interface DialogProps {
  title: string;
  class?: string;
  /** Beneath the title, and beside it. */
  subtitle?: ComponentChildren;
  tools?: ComponentChildren;
  /** Whether a click beside it must not close it. */
  isHeld?: boolean;
  onKeyDown?(event: KeyboardEvent): void;
  onClose(): void;
  children: ComponentChildren;
}

export function Dialog({
  title,
  class: kind = '',
  subtitle,
  tools,
  isHeld,
  children,
  ...handlers
}: DialogProps): JSX.Element {
  const dialog = useRef<HTMLDialogElement>(null);
  useLayoutEffect(() => dialog.current?.showModal(), []);
  const close = (): void => dialog.current?.close();

  // The second click of a double click that opened it lands on the dialog, or beside it.
  const wasClicked = useRef(false);
  function ignoreEcho(event: MouseEvent): void {
    wasClicked.current ||= event.detail < 2;
    if (wasClicked.current) return;
    event.preventDefault();
    event.stopPropagation();
  }

  return (
    <dialog
      ref={dialog}
      class={`dialog ${kind}`}
      tabIndex={-1}
      aria-label={title}
      onMouseDown={({ target }) => target === dialog.current && !isHeld && close()}
      onMouseDownCapture={ignoreEcho}
      onClickCapture={ignoreEcho}
      {...handlers}
    >
      <div class="dialog-body">
        <header>
          <hgroup>
            <h2>{title}</h2>
            {subtitle}
          </hgroup>
          {tools}
          <IconButton icon="close" label="Close" onClick={close} />
        </header>
        {children}
      </div>
    </dialog>
  );
}

/** What stands under a subject's title. */
export function Byline({ name, facts }: { name: string; facts: (string | undefined)[] }): JSX.Element {
  return (
    <p class="muted">
      <code>{name}</code> {facts.filter(Boolean).map((fact) => ` · ${fact}`)}
    </p>
  );
}

export function CopyButton({ text, label, title }: { text: string; label: string; title?: string }): JSX.Element {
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
    <button ref={button} type="button" class="button" aria-live="polite" title={title} onClick={copy}>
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
    const field = Object.assign(document.createElement('textarea'), { value: text, className: 'offscreen' });
    document.body.append(field);
    field.select();
    const copied = document.execCommand('copy');
    field.remove();
    return copied;
  }
}

export function FindingList({ findings }: { findings: readonly Finding[] }): JSX.Element | null {
  if (findings.length === 0) return null;
  return (
    <ul class="findings">
      {findings.map(({ rule, severity, message }) => (
        <li key={message} class={severity}>
          <code>{rule}</code> <span>{message}</span>
        </li>
      ))}
    </ul>
  );
}
