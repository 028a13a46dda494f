import { add } from "../engine/arithmetic.js";
import { layerNorm } from "../engine/layers.js";
import type { Attention } from "../engine/masked-attention.js";
import { input, type Tensor } from "../engine/tensor.js";
import type { Config } from "./config.js";
import type { Parameters } from "./parameters.js";
import { embeddingTables } from "./tables.js";

/** The name of the input that takes the pieces' summed embeddings. */
export const EMBEDDED = "embedded";

/** BERT's hidden states (Devlin et al., 2019), each [pieces, width]: the embeddings', then those of `depth` layers. */
export function hiddenStates(config: Config, depth: number, parameters: Parameters, attend: Attention): Tensor[] {
  const { width, innerWidth, epsilon } = config;
  const { take, dense, activate, dropout } = parameters;
  const norm = (name: string, x: Tensor): Tensor =>
    layerNorm(x, take(`${name}.LayerNorm.weight`, [width]), take(`${name}.LayerNorm.bias`, [width]), epsilon);
  const residual = (name: string, x: Tensor, update: Tensor): Tensor =>
    norm(name, add(dropout(dense(`${name}.dense`, update, width)), x));

  const states = [dropout(norm("embeddings", input(EMBEDDED, ["pieces", width])))];
  for (let index = 0; index < depth; index++) {
    const [layer, x] = [`encoder.layer.${index}`, states[index]];
    const project = (role: string): Tensor => dense(`${layer}.attention.self.${role}`, x, width);
    const attended = residual(
      `${layer}.attention.output`,
      x,
      attend(project("query"), project("key"), project("value")),
    );
    const inner = activate(dense(`${layer}.intermediate.dense`, attended, innerWidth));
    states.push(residual(`${layer}.output`, attended, inner));
  }
  return states;
}

/** The name and shape of every weight of the encoder, found by tracing it. */
export function encoderShapes(config: Config): Map<string, number[]> {
  const shapes = new Map(embeddingTables(config).map(({ name, shape }) => [name, shape]));
  const take = (name: string, shape: number[]): Tensor => {
    shapes.set(name, shape);
    return input(name, shape);
  };
  const dense = (name: string, x: Tensor, outputs: number): Tensor => {
    take(`${name}.weight`, [outputs, Number(x.shape[1])]);
    take(`${name}.bias`, [outputs]);
    return input(name, ["pieces", outputs]);
  };
  hiddenStates(config, config.layerCount, { take, dense, activate: (x) => x, dropout: (x) => x }, (query) => query);
  return shapes;
}
