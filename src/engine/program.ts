import { InferenceSession, Tensor as RuntimeTensor } from "onnxruntime-node";
import { toOnnx } from "./onnx.js";
import { ancestors, type Data, type Feeds, type Graph, type Tensor, type Values } from "./tensor.js";

/** Where graphs run. */
export interface Runtime {
  threads: number;
}

/** A compiled graph. This is the only file that calls the runtime. */
export class Program {
  readonly inputs: Tensor[];
  readonly #session: InferenceSession;
  readonly #inputNames: string[];
  readonly #outputNames: string[];

  private constructor(session: InferenceSession, inputs: Tensor[], inputNames: string[], outputNames: string[]) {
    this.#session = session;
    this.inputs = inputs;
    this.#inputNames = inputNames;
    this.#outputNames = outputNames;
  }

  /** Compiles `outputs` as a function of the named inputs that they lead back to. */
  static compile(outputs: Tensor[], runtime: Runtime): Promise<Program> {
    const inputs = [...ancestors(outputs)].filter(({ origin }) => origin.kind === "input");
    return Program.compileGraph({ inputs, outputs }, runtime);
  }

  static async compileGraph({ inputs, outputs }: Graph, { threads }: Runtime): Promise<Program> {
    const { bytes, externalData, nameOf } = toOnnx({ inputs, outputs: [...new Set(outputs)] });
    const session = await InferenceSession.create(bytes, {
      externalData,
      intraOpNumThreads: threads,
      logSeverityLevel: 4,
      // Programs take turns, so they share the process's heap rather than each keeping its largest run's memory.
      enableCpuMemArena: false,
      enableMemPattern: false,
      extra: { session: { set_denormal_as_zero: "1", force_spinning_stop: "1" } },
    });
    // Only names and shapes outlive this call, so that the constants' memory is freed.
    const bare = inputs.map((tensor) => ({ ...tensor, derivative: undefined }));
    return new Program(session, bare, inputs.map(nameOf), outputs.map(nameOf));
  }

  run(feeds: Feeds): Promise<Values[]> {
    return this.apply(this.inputs.map((tensor) => feedOf(tensor, feeds)));
  }

  /** Runs with a value for each input, in order. Inputs are read in place; outputs are new. */
  async apply(values: Values<Data>[]): Promise<Values[]> {
    const feeds = values.map(({ shape, data }, index) => [
      this.#inputNames[index],
      new RuntimeTensor(this.inputs[index].type, data, shape),
    ]);
    const results = await this.#session.run(Object.fromEntries(feeds));
    return this.#outputNames.map((name) => ({
      shape: [...results[name].dims],
      data: results[name].data as Float32Array,
    }));
  }

  release(): Promise<void> {
    return this.#session.release();
  }
}

export function feedOf({ origin }: Tensor, feeds: Feeds): Values<Data> {
  const values = origin.kind === "input" ? feeds[origin.name] : undefined;
  if (!values) throw new Error(`Nothing was fed for ${JSON.stringify(origin)}.`);
  return values;
}
