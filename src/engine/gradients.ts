import { add } from "./arithmetic.js";
import { ancestors, type Tensor } from "./tensor.js";

/**
 * Reverse-mode differentiation. Given a loss's gradient at each of `outputs`, builds its gradient at every tensor
 * that they were computed from.
 */
export function backpropagate(outputs: Tensor[], outputGradients: Tensor[]): Map<Tensor, Tensor> {
  const gradients = new Map<Tensor, Tensor>();
  const contribute = (tensors: Tensor[], shares: Tensor[]): void => {
    tensors.forEach((tensor, index) => {
      const earlier = gradients.get(tensor);
      gradients.set(tensor, earlier ? add(earlier, shares[index]) : shares[index]);
    });
  };
  contribute(outputs, outputGradients);
  for (const tensor of [...ancestors(outputs, ({ derivative }) => derivative?.inputs ?? [])].reverse()) {
    const { derivative } = tensor;
    if (derivative) contribute(derivative.inputs, derivative.backward(gradients.get(tensor) as Tensor));
  }
  return gradients;
}
