// Some libraries' types ask for Node's, which would declare Buffer and process for all of the core.
// tsconfig.core.json gives them this file instead.
export {};
