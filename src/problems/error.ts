export type ErrorCode = 'usage' | 'not-found' | 'malformed' | 'unsupported' | 'limit' | 'io';

/** A failure that the user can mend. Its message stands alone: the file, the cause, and what to do next. */
export class TaRasterError extends Error {
  override readonly name = 'TaRasterError';
  readonly code: ErrorCode;
  readonly file?: string;

  constructor(code: ErrorCode, message: string, options: { file?: string; cause?: unknown } = {}) {
    super(message, 'cause' in options ? { cause: options.cause } : undefined);
    this.code = code;
    this.file = options.file;
  }
}

/** An error about one file, whose name leads the message. */
export function fileError(code: ErrorCode, file: string, problem: string): TaRasterError {
  return new TaRasterError(code, `${file}: ${problem}`, { file });
}

export function usageError(message: string): TaRasterError {
  return new TaRasterError('usage', message);
}

/** Returns our own errors as values. Any other error is a bug, and is thrown on. */
export function attempt<T>(work: () => T): T | TaRasterError {
  try {
    return work();
  } catch (error) {
    if (error instanceof TaRasterError) return error;
    throw error;
  }
}
