import numpy as np
import onnx
import onnxruntime
import pytest

from aspectra.export.fusion import fuse_operators

ATTENTION = """
<ir_version: 10, opset_import: ["": 23]>
layer (float[2, 5, 8] query, float[2, 5, 8] key, float[2, 5, 8] value) => (float[2, 5, 8] output)
<int64 start = {0}, int64 stop = {5}, int64 step = {1}, int64 first_seen = {FIRST_SEEN}, int64[2] rows = {0, 1},
 int64[1] axis = {2}, int64[4] square = {2, 1, 5, 5}, int64[4] split = {2, 5, 2, 4}, int64[3] joined = {2, 5, 8},
 float seen = {0}, float hidden = {-1e30}, float scale = {0.7}, float[8] bias = {1, -2, 3, 0, 1, 2, -1, 0.5}>
{
    positions = Range(start, stop, step)
    row = Unsqueeze(positions, rows)
    columns = Unsqueeze(row, axis)
    visible = GreaterOrEqual(columns, first_seen)
    expanded = Expand(visible, square)
    mask = Where(expanded, seen, hidden)
    biased = Add(key, bias)
    q = Reshape(query, split)
    k = Reshape(biased, split)
    v = Reshape(value, split)
    queries = Transpose<perm = [0, 2, 1, 3]>(q)
    keys = Transpose<perm = [0, 2, 3, 1]>(k)
    values = Transpose<perm = [0, 2, 1, 3]>(v)
    products = MatMul(queries, keys)
    scaled = Mul(products, scale)
    masked = Add(scaled, mask)
    weights = Softmax<axis = -1>(masked)
    mixed = MatMul(weights, values)
    turned = Transpose<perm = [0, 2, 1, 3]>(mixed)
    output = Reshape(turned, joined)
}
"""
GELU = """
<ir_version: 10, opset_import: ["": 23]>
layer (float[500, 2] rows) => (float[500, 2] output) <float[2] bias = {1, -1}>
{
    biased = Add(rows, bias)
    output = Gelu(biased)
}
"""


def operators(model):
    return {node.op_type for node in model.graph.node}


def run(model):
    session, random = onnxruntime.InferenceSession(model.SerializeToString()), np.random.default_rng(0)
    return session.run(None, {x.name: random.standard_normal(x.shape, np.float32) for x in session.get_inputs()})[0]


def fused_and_traced(text):
    traced = onnx.shape_inference.infer_shapes(onnx.parser.parse_model(text))
    return fuse_operators(traced), traced


@pytest.mark.parametrize(("first_seen", "is_fused"), [(0, True), (2, False)])
def test_attention_is_fused_unless_its_mask_hides_something(first_seen, is_fused):
    fused, traced = fused_and_traced(ATTENTION.replace("FIRST_SEEN", str(first_seen)))
    assert ("Attention" in operators(fused)) == is_fused
    np.testing.assert_allclose(run(fused), run(traced), atol=1e-5)


def test_the_quick_gelu_is_close_to_the_exact_one():
    fused, traced = fused_and_traced(GELU)
    assert operators(fused) == {"FastGelu"}
    np.testing.assert_allclose(run(fused), run(traced), atol=5e-4)


@pytest.mark.parametrize("keepdims", [0, 1])
def test_a_sum_over_words_is_the_same_alone_and_in_a_padded_batch(keepdims):
    fused, _ = fused_and_traced(
        f'<ir_version: 10, opset_import: ["": 23]> layer (float[?, ?, 64] words) => (float[?, {"1, " * keepdims}64] s)'
        f"<int64[1] axes = {{1}}> {{ s = ReduceSum<keepdims = {keepdims}>(words, axes) }}"
    )
    session = onnxruntime.InferenceSession(fused.SerializeToString())
    words = np.random.default_rng(0).standard_normal((9, 17, 64), np.float32)
    words[:, 15:] = 0
    [together], [alone] = session.run(None, {"words": words}), session.run(None, {"words": words[:1, :15]})
    np.testing.assert_allclose(together, words.sum(1, keepdims=bool(keepdims)), atol=1e-5)
    np.testing.assert_array_equal(alone, together[:1])


def test_the_patterns_fit_what_transformers_and_pytorch_trace(toy_checkpoint):
    assert {"Attention", "FastGelu"} <= operators(onnx.load(toy_checkpoint / "model.onnx"))
