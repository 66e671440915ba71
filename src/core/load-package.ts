import { createRequire } from "node:module";

/** Loads a dependency synchronously, on first use. For one that most runs never need, an import would slow the start. */
export const loadPackage: <Package>(name: string) => Package = createRequire(import.meta.url);
