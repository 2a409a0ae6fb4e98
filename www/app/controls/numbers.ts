/** Reads a typed number, with a decimal point or comma and perhaps its unit after it. NaN if it is none. */
export function parseNumber(text: string, unit = ""): number {
  let digits = text.trim();
  if (unit && digits.endsWith(unit)) digits = digits.slice(0, -unit.length).trim();
  digits = digits.replace("−", "-").replace(",", ".");
  return /^[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?$/i.test(digits) ? Number(digits) : NaN;
}

/** Six digits hide the noise of 32-bit floats and of repeated steps. Whole numbers stay exact. */
export const roundNumber = (value: number): number => (Number.isInteger(value) ? value : Number(value.toPrecision(6)));

/** The power of ten that gives a slider from 100 to 1,000 positions. */
export const stepOf = ([low, high]: readonly [number, number]): number =>
  high > low ? Number(`1e${Math.floor(Math.log10((high - low) / 100) + 1e-6)}`) : 0.01;

/** A slider's range, grown by powers of two until it holds `value`. */
export function stretched([low, high]: readonly [number, number], value: number): [number, number] {
  const reach = (distance: number): number => (high - low) * 2 ** Math.ceil(Math.log2(distance / (high - low)));
  const grows = high > low;
  return [
    roundNumber(grows && value < low ? high - reach(high - value) : low),
    roundNumber(grows && value > high ? low + reach(value - low) : high),
  ];
}
