"""Writes a BERT token classifier as the fused, int8 graph that ONNX Runtime's own tools aim for: `export.py FOLDER`."""

import json
import sys
from pathlib import Path

import numpy
from onnx import TensorProto, helper, numpy_helper
from onnxruntime.quantization import quantize_dynamic
from safetensors.numpy import load_file

folder = Path(sys.argv[1])
config, weights = json.loads((folder / "config.json").read_text()), load_file(folder / "model.safetensors")
nodes, constants = [], []


def constant(values):
    constants.append(numpy_helper.from_array(numpy.ascontiguousarray(values), f"c{len(constants)}"))
    return constants[-1].name


def node(operator, *inputs, domain="com.microsoft", outputs=1, **attributes):
    names = [f"n{len(nodes)}_{index}" for index in range(outputs)]
    nodes.append(helper.make_node(operator, inputs, names, f"node{len(nodes)}", domain=domain, **attributes))
    return names if outputs > 1 else names[0]


weight = lambda name: constant(weights[name])
product = lambda x, name: node("MatMul", x, constant(weights[f"{name}.weight"].T), domain="")
norm = lambda name: (weight(f"{name}.LayerNorm.weight"), weight(f"{name}.LayerNorm.bias"))
epsilon = config["layer_norm_eps"]


def residual(name, x, update):
    return node("SkipLayerNormalization", product(update, f"{name}.dense"), x, *norm(name), weight(f"{name}.dense.bias"), epsilon=epsilon)


ids, mask = (node("Cast", name, domain="", to=TensorProto.INT32) for name in ("input_ids", "attention_mask"))
tables = [weight(f"bert.embeddings.{kind}_embeddings.weight") for kind in ("word", "position", "token_type")]
x, lengths = node("EmbedLayerNormalization", ids, node("Sub", ids, ids, domain=""), *tables, *norm("bert.embeddings"), mask, outputs=2, epsilon=epsilon)
for index in range(config["num_hidden_layers"]):
    layer = f"bert.encoder.layer.{index}"
    joined = lambda part: numpy.concatenate([weights[f"{layer}.attention.self.{role}.{part}"] for role in ("query", "key", "value")])
    attended = node("Attention", x, constant(joined("weight").T), constant(joined("bias")), lengths, num_heads=config["num_attention_heads"])
    x = residual(f"{layer}.attention.output", x, attended)
    x = residual(f"{layer}.output", x, node("BiasGelu", product(x, f"{layer}.intermediate.dense"), weight(f"{layer}.intermediate.dense.bias")))
nodes.append(helper.make_node("Add", [product(x, "classifier"), weight("classifier.bias")], ["logits"]))

inputs = [helper.make_tensor_value_info(name, TensorProto.INT64, ["batch", "length"]) for name in ("input_ids", "attention_mask")]
graph = helper.make_graph(nodes, "bert", inputs, [helper.make_tensor_value_info("logits", TensorProto.FLOAT, ["batch", "length", None])], constants)
model = helper.make_model(graph, ir_version=9, opset_imports=[helper.make_opsetid("", 17), helper.make_opsetid("com.microsoft", 1)])
(folder / "onnx").mkdir(exist_ok=True)
# Without the reduced range, the products overflow on a CPU that lacks VNNI.
quantize_dynamic(model, folder / "onnx" / "model_quantized.onnx", ["MatMul", "Attention"], per_channel=True, reduce_range=True, extra_options={"DefaultTensorType": TensorProto.FLOAT})
