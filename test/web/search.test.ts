import { expect, test } from 'vitest';
import { search, searchable } from '../../src/web/widgets/search.js';

const items = [
  ['armmex', 'Metal Extractor', 'Built by the commander'],
  ['armdecom', 'Decoy Commander'],
  ['armcom2', 'Commander II'],
  ['commanders', 'Staff'],
  ['armcom', 'Commánder'],
  ['corcom', 'Commander'],
  ['commander', 'Boss'],
  ['armpw', 'Peewee'],
].map((words) => ({ name: words[0], title: words[1], text: searchable(words.join('\n')) }));
const found = (query: string) => search(query, items).map(({ name }) => name);

test('ranks the exact name, the exact title, prefixes, words of the title, and then the rest', () => {
  expect(found(' COMMANDER ')).toEqual([
    'commander',
    'armcom',
    'corcom',
    'commanders',
    'armcom2',
    'armdecom',
    'armmex',
  ]);
});

test('needs every word, and keeps the order when there are none', () => {
  expect(found('commander  decoy')).toEqual(['armdecom']);
  expect(found(' ')).toEqual(items.map(({ name }) => name));
});
