/** What each colour of a diff picture means. Where the pictures agree, it is grey. */
export const DIFF_COLORS: Record<string, string> = {
  '#00ff00': 'extra paint',
  '#ff0000': 'missing paint',
  '#ff00ff': 'another colour',
  '#00ffff': 'another index, same colour',
  '#ffff00': 'same index, changed palette',
};
