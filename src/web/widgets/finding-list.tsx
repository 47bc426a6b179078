import type { JSX } from 'preact';
import type { Finding } from '../../diagnostics/finding.js';

export function FindingList({ findings }: { findings: readonly Finding[] }): JSX.Element {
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
