/** Something wrong or surprising that did not stop the work. */
export interface Finding {
  /** A stable name in kebab-case, such as `missing-texture`. */
  rule: string;
  /** An error would crash the game or keep the unit out of it. */
  severity: 'error' | 'warning' | 'note';
  message: string;
  file?: string;
  piece?: string;
  /** The primitive's position in its piece, as stored in the file. */
  face?: number;
}

/** Takes the findings of a reader or a run. */
export type Report = (finding: Finding) => void;

/** A note is shown, but is not counted among the warnings. */
export const isWarning = ({ severity }: Finding): boolean => severity !== 'note';
