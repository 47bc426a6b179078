export { counted, someOf } from '../problems/words.js';

export function duration(ms: number): string {
  const seconds = Math.round(ms / 1000);
  return seconds < 60
    ? `${(ms / 1000).toFixed(ms < 1000 ? 2 : 1)} s`
    : `${Math.floor(seconds / 60)} min ${seconds % 60} s`;
}
