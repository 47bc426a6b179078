/** The tables that the game computes from a palette. Each entry is worked out when it is first wanted. */

const sum = (rgb) => rgb[0] + rgb[1] + rgb[2];

/** The options are mistakes in the search for a colour. */
export function computedTables(PAL, { anyBrightness = false, stable = false } = {}) {
  const colors = Array.from({ length: 256 }, (_, index) => [...PAL.subarray(index * 4, index * 4 + 3)]);
  const sums = colors.map(sum);
  const order = [...colors.keys()];
  if (stable) order.sort((a, b) => sums[a] - sums[b]);
  for (let i = 0; i < 256; i++)
    for (let j = i + 1; j < 256; j++) if (sums[order[i]] > sums[order[j]]) [order[i], order[j]] = [order[j], order[i]];

  function search([r, g, b]) {
    let [best, least] = [undefined, Infinity];
    for (const index of order) {
      if (!anyBrightness && Math.abs(sums[index] - r - g - b) > 40) continue;
      const color = colors[index];
      const distance = (color[0] - r) ** 2 + (color[1] - g) ** 2 + (color[2] - b) ** 2;
      if (distance < least) [best, least] = [index, distance];
    }
    return best ?? order.find((index) => sums[index] > r + g + b) ?? order[0];
  }
  const found = new Map();
  function near(rgb) {
    const key = (rgb[0] << 16) | (rgb[1] << 8) | rgb[2];
    if (!found.has(key)) found.set(key, search(rgb));
    return found.get(key);
  }

  const factors = [0];
  while (factors.length < 32) factors.push(factors.at(-1) + 0.06875);
  return {
    near,
    shade: (row, c, factor = factors[row]) => near(colors[c].map((value) => Math.min(255, Math.trunc(value * factor)))),
    blend: (a, b, carry = 0) => (a === b ? a : near(colors[a].map((value, i) => (value + colors[b][i] + carry) >> 1))),
    water: (c) => near(colors[c].map((value, i) => (value >> 1) + (i === 2 ? 50 : 0))),
    /** Of a selection box or health bar. */
    mark(rgb) {
      const distances = colors.map((color) => sum(color.map((value, i) => Math.abs(value - rgb[i]))));
      return distances.indexOf(Math.min(...distances));
    },
  };
}
