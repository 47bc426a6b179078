// What the page of ta-raster.html and its worker say to each other.

import type { Engine } from '../../../model/engines.js';
import type { FileOption } from '../protocol.js';

/** A file or a folder that the user gave. A folder's files go by their paths in it. */
export interface Item {
  name: string;
  contents: File | Map<string, File>;
}

/** All that `serve` would be given as arguments. */
export interface Given {
  mod: Item[];
  game: Item[];
  engine?: Engine;
  /** The name of one of the config file's looks. Empty for none, whatever that file picks. */
  look?: string;
  /** The files of look options, such as an overlay. */
  lookFiles: Partial<Record<FileOption, File>>;
}

export type ToWorker =
  /** With `isUpdate`, these are the same sources as before, and only some files differ. */
  | { given: Given; isUpdate: boolean }
  /** It comes with a port for the answer. Any message on that abandons the request. */
  | { url: string };

export interface FromWorker {
  status: number;
  headers: [string, string][];
  body: ArrayBuffer;
}
