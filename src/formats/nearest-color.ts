export type ColorFinder = (red: number, green: number, blue: number) => number;

/** Indices 1..9 and 246..254 belong to Windows, and the game's own unit pictures never use them. */
export function isPictureColor(index: number): boolean {
  return index === 0 || index === 255 || (index > 9 && index < 246);
}

/** Finds the allowed entry of a 256 × RGBA palette at the least squared distance; the lowest index wins ties. */
export function nearestColorFinder(palette: Uint8Array, allowed: (index: number) => boolean): ColorFinder {
  const candidates = Array.from({ length: 256 }, (_, index) => index).filter(allowed);
  const known = new Map<number, number>();

  function search(red: number, green: number, blue: number): number {
    let nearest = 0;
    let least = Infinity;
    for (const index of candidates) {
      const r = palette[index * 4] - red;
      const g = palette[index * 4 + 1] - green;
      const b = palette[index * 4 + 2] - blue;
      const distance = r * r + g * g + b * b;
      if (distance < least) {
        least = distance;
        nearest = index;
      }
    }
    return nearest;
  }

  return (red, green, blue) => {
    const color = (red << 16) | (green << 8) | blue;
    let index = known.get(color);
    if (index === undefined) {
      index = search(red, green, blue);
      known.set(color, index);
    }
    return index;
  };
}
