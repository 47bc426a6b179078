const NOT_ASCII = /[^\0-\x7f]/;

/** The form in which names are compared: the game ignores the case of ASCII letters, and of no others. */
export function foldCase(name: string): string {
  return NOT_ASCII.test(name) ? name.replace(/[A-Z]+/g, (letters) => letters.toLowerCase()) : name.toLowerCase();
}
