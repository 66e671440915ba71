/** Rounds `count` and adds thousands separators. Avoids `toLocaleString`, which takes 30 ms to load its locale data. */
export const formatNumber = (count: number): string => String(Math.round(count)).replace(/\B(?=(\d{3})+$)/g, ",");

export const formatCount = (count: number, noun: string): string =>
  `${formatNumber(count)} ${noun}${count === 1 ? "" : "s"}`;
