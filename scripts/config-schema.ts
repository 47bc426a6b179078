import { KEYS, type Key, LOOK_KEYS, NAMES, ruleSetting } from '../src/cli/keys.js';
import { RULES } from '../src/diagnostics/rules.js';

const sentence = (help: string) => `${help[0].toUpperCase()}${help.slice(1)}.`;
const described = (keys: Key[]) =>
  Object.fromEntries(keys.map((key) => [key, { description: sentence(KEYS[key].help), ...KEYS[key].type.schema }]));
const closedObject = (properties: object) => ({ type: 'object', properties, additionalProperties: false });

/** The text of schema.json, from the same table that checks a config file. */
export function configSchema(): string {
  const runKeys = (Object.keys(KEYS) as Key[]).filter((key) => !(LOOK_KEYS as Key[]).includes(key));
  const look = Object.fromEntries(LOOK_KEYS.map((key) => [key, { $ref: `#/definitions/${key}` }]));
  const match = { description: 'The names or globs that this is for, in any letter case.', ...NAMES.schema };
  const schema = {
    $schema: 'http://json-schema.org/draft-07/schema#',
    title: 'ta-raster.json',
    description: 'Later wins: defaults, top-level keys, the look, overrides, flags. Paths are relative to the file.',
    ...closedObject({
      $schema: { type: 'string', minLength: 1 },
      ...described(runKeys),
      ...look,
      looks: {
        description: 'Named looks. Pictures go to <look>/<name>.png.',
        type: 'object',
        propertyNames: { minLength: 1 },
        additionalProperties: closedObject(look),
      },
      overrides: {
        description: 'Look options for some subjects only. Each that matches applies, in order.',
        type: 'array',
        items: { ...closedObject({ match, ...look }), required: ['match'] },
      },
      rules: {
        description: 'Turns a rule off, or sets its severity.',
        type: 'object',
        propertyNames: { enum: Object.keys(RULES) },
        additionalProperties: ruleSetting.schema,
      },
    }),
    definitions: described(LOOK_KEYS),
  };
  return `${JSON.stringify(schema, null, 2)}\n`;
}
