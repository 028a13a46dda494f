/** The finaliser of MurmurHash3: every bit of the result depends on every bit of the input. */
function scramble(bits: number): number {
  let mixed = Math.imul(bits ^ (bits >>> 16), 0x85ebca6b);
  mixed = Math.imul(mixed ^ (mixed >>> 13), 0xc2b2ae35);
  return (mixed ^ (mixed >>> 16)) >>> 0;
}

/**
 * Seeded random numbers. Several integers name a stream, such as `new Random(seed, step)`, so that any step of a run
 * can be drawn again without the steps before it.
 */
export class Random {
  readonly #key: number;
  #count = 0;

  constructor(...seeds: number[]) {
    this.#key = seeds.reduce((key, seed) => scramble(key + scramble(seed + 0x9e3779b9)), 1);
  }

  /** Uniform in [0, 1). */
  next(): number {
    return scramble(scramble(this.#count++) ^ this.#key) / 2 ** 32;
  }

  below(count: number): number {
    return Math.floor(this.next() * count);
  }

  /** Normal around zero (Box and Muller, 1958). */
  normal(deviation = 1): number {
    return deviation * Math.sqrt(-2 * Math.log(1 - this.next())) * Math.cos(2 * Math.PI * this.next());
  }

  /** `count` of the items, without replacement, in random order. */
  sample<Item>(items: readonly Item[], count: number): Item[] {
    const pool = [...items];
    const size = Math.min(count, pool.length);
    for (let index = 0; index < size; index++) {
      const other = index + this.below(pool.length - index);
      [pool[index], pool[other]] = [pool[other], pool[index]];
    }
    return pool.slice(0, size);
  }

  shuffled<Item>(items: readonly Item[]): Item[] {
    return this.sample(items, items.length);
  }
}
