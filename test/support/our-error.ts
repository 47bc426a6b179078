import { expect } from 'vitest';
import type { ErrorCode } from '../../src/diagnostics/error.js';

/** For `toThrow`: an error of ours with this code, whose message matches. */
export const ourError = (code: ErrorCode, message: RegExp) =>
  expect.objectContaining({ name: 'TaRasterError', code, message: expect.stringMatching(message) });
