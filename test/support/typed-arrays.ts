import { expect } from 'vitest';

const bytesOf = (view: ArrayBufferView) => Buffer.from(view.buffer, view.byteOffset, view.byteLength);

// `toEqual` walks a typed array as it would any object, which takes a second for a picture. Only a difference needs that.
expect.addEqualityTesters([
  (a, b) =>
    (ArrayBuffer.isView(a) &&
      ArrayBuffer.isView(b) &&
      a.constructor === b.constructor &&
      bytesOf(a).equals(bytesOf(b))) ||
    undefined,
]);
