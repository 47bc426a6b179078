import type { JSX } from 'preact';
import { useLayoutEffect, useState } from 'preact/hooks';
import type { Finding } from '../../../diagnostics/finding.js';
import { IconButton } from '../../widgets/icon.js';

const STOPPED = 'ta-raster serve has stopped. Start it again, and this page will carry on.';
/** What a file that is still being written causes, short of stopping the picture. */
const DAMAGE = /^(damaged|unreadable)-|^text-syntax$/;

interface ProblemProps {
  /** Why there is no picture. */
  error: string | undefined;
  connected: boolean;
  warnings: Finding[];
}

/** The gravest reason not to trust the picture, if there is one. A warning can be put away until it recurs. */
export function Problem({ error, connected, warnings }: ProblemProps): JSX.Element | null {
  const warning = connected ? warnings.find(({ rule }) => DAMAGE.test(rule))?.message : STOPPED;
  const [dismissed, setDismissed] = useState(false);
  useLayoutEffect(() => setDismissed(false), [warning]);
  if (!error && (!warning || dismissed)) return null;
  return (
    <div class={error ? 'notice error' : 'notice warning'}>
      <p role="alert">{error ?? warning}</p>
      {!error && <IconButton icon="close" label="Dismiss" onClick={() => setDismissed(true)} />}
    </div>
  );
}
