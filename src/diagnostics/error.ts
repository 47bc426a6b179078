export type ErrorCode = 'usage' | 'not-found' | 'malformed' | 'unsupported' | 'limit' | 'io';

interface ErrorDetails {
  file?: string;
  cause?: unknown;
  /** @internal */
  limit?: string;
  /** @internal */
  options?: readonly string[];
  /** @internal */
  reason?: 'lfs-pointer';
}

/** A failure that the user can fix. Its message stands alone: the file, the cause, and what to do next. */
export class TaRasterError extends Error {
  override readonly name = 'TaRasterError';
  readonly code: ErrorCode;
  readonly file?: string;
  /**
   * The name of the limit that was passed.
   * @internal
   */
  readonly limit?: string;
  /**
   * The look options that clash.
   * @internal
   */
  readonly options?: readonly string[];
  /**
   * A cause that many files may share.
   * @internal
   */
  readonly reason?: ErrorDetails['reason'];

  constructor(code: ErrorCode, message: string, details: ErrorDetails = {}) {
    super(message, 'cause' in details ? { cause: details.cause } : undefined);
    this.code = code;
    this.file = details.file;
    this.limit = details.limit;
    this.options = details.options;
    this.reason = details.reason;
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

/** As `attempt`, where the reason does not matter. */
export function orNothing<T>(work: () => T): T | undefined {
  const result = attempt(work);
  return result instanceof TaRasterError ? undefined : result;
}
