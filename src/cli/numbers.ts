import { InvalidArgumentError } from "commander";

/** Accepts `1000`, `1_000`, `1,000` and `1e3`. */
export function parseNonNegativeInteger(text: string): number {
  const digits = /^\d{1,3}([,_]\d{3})+$/.test(text) ? text.replace(/[,_]/g, "") : text;
  if (!/^\d+(e\d+)?$/.test(digits)) throw new InvalidArgumentError("It must be a whole number.");
  return Number(digits);
}

export function parseCount(text: string): number {
  const count = parseNonNegativeInteger(text);
  if (count < 1) throw new InvalidArgumentError("It must be at least 1.");
  return count;
}
