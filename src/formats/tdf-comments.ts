const [LF, CR, SPACE, STAR, SLASH] = Buffer.from('\n\r */');

/**
 * Turns comments into spaces, even inside values, as the game does before it parses. Every line end becomes one LF.
 * Works on bytes in place, since a regular expression would hold every match of a large file in memory.
 */
export function blankComments(text: string): string {
  const bytes = unifyLineEnds(Buffer.from(text));
  for (let at = 0; at < bytes.length; ) {
    const end = bytes[at] === SLASH ? commentEnd(bytes, at) : at;
    if (end === at) at++;
    for (; at < end; at++) if (bytes[at] !== LF) bytes[at] = SPACE;
  }
  return bytes.toString();
}

function unifyLineEnds(bytes: Buffer): Buffer {
  let length = 0;
  for (let at = 0; at < bytes.length; at++) {
    if (bytes[at] !== CR) bytes[length++] = bytes[at];
    else if (bytes[at + 1] !== LF) bytes[length++] = LF;
  }
  return bytes.subarray(0, length);
}

/** `at` itself when no comment starts at this slash. A comment that is never closed runs to the end. */
function commentEnd(bytes: Buffer, at: number): number {
  const isBlock = bytes[at + 1] === STAR;
  if (!isBlock && bytes[at + 1] !== SLASH) return at;
  for (let end = at + 2; end < bytes.length; end++) {
    if (isBlock && bytes[end] === STAR && bytes[end + 1] === SLASH) return end + 2;
    if (!isBlock && bytes[end] === LF) return end;
  }
  return bytes.length;
}
