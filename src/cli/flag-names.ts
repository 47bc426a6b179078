import type { OptionValue } from '../diagnostics/option-names.js';

/** An option as it is typed: `--all-layers`, `--view showcase` or `--no-script`. */
export function asFlag(key: string, value?: OptionValue): string {
  const name = key.replace(/[A-Z]/g, (capital) => `-${capital.toLowerCase()}`);
  if (value === undefined || typeof value === 'boolean') return value === false ? `--no-${name}` : `--${name}`;
  return `--${name} ${/^[\w.-]+$/.test(String(value)) ? value : JSON.stringify(value)}`;
}
