import { checkLimit } from '../diagnostics/limits.js';
import { ByteReader } from './bytes.js';

/** A compiled unit script. Its code is not decoded here, since some compilers leave text between the functions. */
export interface Script {
  file: string;
  /** `start` is an index into `code`, unchecked. */
  functions: { name: string; start: number }[];
  pieceNames: string[];
  staticCount: number;
  code: Int32Array;
}

/** Where the header keeps each field. The version is not among them: the game never reads it. */
const HEADER = {
  functionCount: 4,
  pieceCount: 8,
  codeWords: 12,
  staticCount: 16,
  entryPoints: 24,
  functionNames: 28,
  pieceNames: 32,
  code: 36,
  bytes: 44,
};

export function readCob(bytes: Uint8Array, file: string): Script {
  const reader = new ByteReader(bytes, file);
  if (bytes.length === 0) throw reader.malformed('the file is empty. Compile the script again.');
  checkLimit('scriptBytes', bytes.length, file);
  reader.require(0, HEADER.bytes, 'the header');

  const starts = readWords(reader, HEADER.entryPoints, HEADER.functionCount, 'the list of functions');
  const functionNames = readWords(reader, HEADER.functionNames, HEADER.functionCount, 'the list of function names');
  const pieceNames = readWords(reader, HEADER.pieceNames, HEADER.pieceCount, 'the list of piece names');
  const staticCount = readCount(reader, HEADER.staticCount, 'the list of static variables');
  checkLimit('scriptNames', starts.length + pieceNames.length, file);
  checkLimit('scriptStatics', staticCount, file);

  const namesByOffset = new Map<number, string>();
  function nameAt(at: number): string {
    const name = namesByOffset.get(at) ?? reader.name(at);
    namesByOffset.set(at, name);
    return name;
  }

  return {
    file,
    functions: Array.from(functionNames, (at, index) => ({ name: nameAt(at), start: starts[index] })),
    pieceNames: Array.from(pieceNames, nameAt),
    staticCount,
    code: readWords(reader, HEADER.code, HEADER.codeWords, 'the code'),
  };
}

function readCount(reader: ByteReader, field: number, what: string): number {
  const count = reader.i32(field);
  if (count < 0)
    throw reader.malformed(`${what} has a negative length. The file is damaged or no COB; compile it again.`);
  return count;
}

function readWords(reader: ByteReader, offsetField: number, countField: number, what: string): Int32Array {
  const count = readCount(reader, countField, what);
  const at = reader.i32(offsetField);
  if (count > 0) reader.require(at, count * 4, what);
  return reader.words(at, count);
}
