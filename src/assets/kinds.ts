export const MODEL_KINDS = ['unit', 'feature', 'weapon', 'model'] as const;
/** In the order in which a plain name is tried. */
export const KINDS = [...MODEL_KINDS, 'sprite', 'map', 'scene', 'menu'] as const;
export type Kind = (typeof KINDS)[number];
export type ModelKind = (typeof MODEL_KINDS)[number];

export const hasModel = (kind: Kind): kind is ModelKind => MODEL_KINDS.some((each) => each === kind);
