import compile from "watr/compile";

// PyTorch's defaults.
export const BETA_1 = 0.9;
export const BETA_2 = 0.999;

/** Values in one WebAssembly page. The kernel has a page each for weights, means, variances and gradients. */
const PAGE = 16_384;
const [WEIGHT, MEAN, VARIANCE, GRADIENT] = [0, 1, 2, 3].map((page) => `offset=${4 * PAGE * page}`);

const load = (page: string): string => `(v128.load ${page} (local.get $at))`;
const times = (a: string, b: string): string => `(f32x4.mul ${a} ${b})`;
const fixed = (value: number): string => `(v128.const f32x4 ${value} ${value} ${value} ${value})`;
const given = (name: string): string => `(f32x4.splat (local.get $${name}))`;

// Four values at a time. A JavaScript loop takes several times as long, and a graph longer still, copying its outputs.
const SOURCE = `(module
  (memory (export "memory") 4)
  (func (export "descend") (param $bytes i32) (param $clip f32) (param $shrink f32) (param $size f32) (param $epsilon f32)
    (local $at i32) (local $gradient v128)
    (loop $next
      (local.set $gradient ${times(load(GRADIENT), given("clip"))})
      (v128.store ${MEAN} (local.get $at) (f32x4.add
        ${times(load(MEAN), fixed(BETA_1))}
        ${times("(local.get $gradient)", fixed(1 - BETA_1))}))
      (v128.store ${VARIANCE} (local.get $at) (f32x4.add
        ${times(load(VARIANCE), fixed(BETA_2))}
        ${times(times("(local.get $gradient)", "(local.get $gradient)"), fixed(1 - BETA_2))}))
      (v128.store ${WEIGHT} (local.get $at) (f32x4.sub
        ${times(load(WEIGHT), given("shrink"))}
        (f32x4.div ${times(load(MEAN), given("size"))} (f32x4.add (f32x4.sqrt ${load(VARIANCE)}) ${given("epsilon")}))))
      (br_if $next (i32.lt_u (local.tee $at (i32.add (local.get $at) (i32.const 16))) (local.get $bytes))))))`;

export interface Descent {
  /** Multiplies the gradients. */
  clip: number;
  /** Multiplies the weights. */
  shrink: number;
  size: number;
  epsilon: number;
}

/** Updates weights, means and variances in place, from `offset` on, for as many values as there are gradients. */
export type AdamKernel = (state: Float32Array[], offset: number, gradients: Float32Array, descent: Descent) => void;

export function compileAdamKernel(): AdamKernel {
  const { exports } = new WebAssembly.Instance(new WebAssembly.Module(compile(SOURCE)));
  const pages = new Float32Array((exports.memory as WebAssembly.Memory).buffer);
  const descend = exports.descend as (...parameters: number[]) => void;

  return (state, offset, gradients, { clip, shrink, size, epsilon }) => {
    for (let done = 0; done < gradients.length; done += PAGE) {
      const [from, count] = [offset + done, Math.min(PAGE, gradients.length - done)];
      for (const [page, data] of state.entries()) pages.set(data.subarray(from, from + count), page * PAGE);
      pages.set(gradients.subarray(done, done + count), 3 * PAGE);
      descend(4 * count, clip, shrink, size, epsilon);
      for (const [page, data] of state.entries()) data.set(pages.subarray(page * PAGE, page * PAGE + count), from);
    }
  };
}
