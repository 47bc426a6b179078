import { expect, test } from 'vitest';
import { didYouMean, nearNames } from '../../src/diagnostics/suggestions.js';

const KNOWN = ['armamd', 'armca', 'armch', 'armcom', 'tank'];

test('the nearest names come first, and swapped letters are one slip', () => {
  expect(nearNames('ARMCMO', KNOWN)).toEqual(['armcom', 'armamd', 'armca']);
  expect(nearNames('tnak', KNOWN)).toEqual(['tank']);
});

test('nothing is offered for a name that is like none', () => {
  expect([didYouMean('walker', KNOWN), didYouMean('tanks', KNOWN)]).toEqual(['', ' Did you mean tank?']);
});
