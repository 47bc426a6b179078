import type { Finding } from '../problems/finding.js';

export const grouped = (count: number): string => count.toLocaleString('en');

/** As in "1 picture" and "1,200 pictures". */
export const amount = (count: number, noun: string): string => `${grouped(count)} ${noun}${count === 1 ? '' : 's'}`;

/** A note is shown, but is not counted among the warnings. */
export const isWarning = ({ severity }: Finding): boolean => severity !== 'note';
