import { CONFIG_KEYS, KEYS, type Key, NAMES, OUTPUT_KEYS, ruleSetting, WANTED_VALUES } from '../src/cli/keys.js';
import { RULES } from '../src/diagnostics/rules.js';
import { LOOK_KEYS } from '../src/look/options.js';

const sentence = (help: string) => `${help[0].toUpperCase()}${help.slice(1)}.`;
const described = (keys: Key[]) =>
  Object.fromEntries(keys.map((key) => [key, { description: sentence(KEYS[key].help), ...KEYS[key].type.schema }]));
const closedObject = (properties: object) => ({ type: 'object', properties, additionalProperties: false });

/** The text of schema.json, from the same table that checks a config file. */
export function configSchema(): string {
  const runKeys = CONFIG_KEYS.filter((key) => !(LOOK_KEYS as Key[]).includes(key));
  const look = Object.fromEntries(LOOK_KEYS.map((key) => [key, { $ref: `#/definitions/${key}` }]));
  const match = { description: 'The names or globs that this is for, in any letter case.', ...NAMES.schema };
  const where = {
    description: 'Keys that the unit, feature or weapon must have, as in { "canfly": 1 }. Text is a glob.',
    type: 'object',
    minProperties: 1,
    additionalProperties: WANTED_VALUES.schema,
  };
  const draw = { description: 'The subject to draw under the matched name.', type: 'string', minLength: 1 };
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
        additionalProperties: closedObject({ ...described([...OUTPUT_KEYS]), ...look }),
      },
      overrides: {
        description: 'Look options for some subjects only. Each that matches applies, in order.',
        type: 'array',
        items: {
          ...closedObject({ match, where, draw, ...look }),
          anyOf: [{ required: ['match'] }, { required: ['where'] }],
        },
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
