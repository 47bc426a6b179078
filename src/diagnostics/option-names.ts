// Messages name an option by its key. Each interface says how its own users write one.

export type OptionValue = string | number | boolean;
type Spelling = (key: string, value?: OptionValue) => string;

const inCode: Spelling = (key, value) =>
  value === undefined ? `\`${key}\`` : `\`${key}: ${typeof value === 'string' ? `'${value}'` : value}\``;

let spelling = inCode;

/** An option, perhaps with a value, for use in a message: `view: 'showcase'` in the library, and a flag in a terminal. */
export const option: Spelling = (key, value) => spelling(key, value);

/** A key for which `as` gives nothing is spelt as before. Gives the function that puts the earlier spelling back. */
export function spellOptions(as: (key: string, value?: OptionValue) => string | undefined): () => void {
  const earlier = spelling;
  spelling = (key, value) => as(key, value) ?? earlier(key, value);
  return () => {
    spelling = earlier;
  };
}
