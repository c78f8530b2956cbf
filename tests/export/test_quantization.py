import numpy as np
import onnx
import onnxruntime
import pytest

from aspectra.export.quantization import quantize_model


@pytest.mark.parametrize("shape", [(6, 130), (2, 3, 130)])
def test_each_row_is_rounded_on_a_scale_of_its_own(shape):
    random = np.random.default_rng(0)
    weight = random.standard_normal((130, 128), np.float32)
    sizes = np.array([0, 1e-4, 1, 1e4, 3, 0.1], np.float32).reshape(*shape[:-1], 1)
    rows = random.standard_normal(shape, np.float32) * sizes
    free = "?, " * (len(shape) - 1)
    model = onnx.parser.parse_model(
        f'<ir_version: 10, opset_import: ["": 23]> layer (float[{free}130] rows) => (float[{free}128] output) '
        "{ output = MatMul(rows, weight) }"
    )
    model.graph.initializer.append(onnx.numpy_helper.from_array(weight, "weight"))
    quantize_model(model)
    assert "MatMul" not in {node.op_type for node in model.graph.node}
    session = onnxruntime.InferenceSession(model.SerializeToString())
    [together] = session.run(None, {"rows": rows})
    assert (np.abs(together - rows @ weight) <= 0.8 * sizes).all()  # A product is about 11 times its row's size.
    alone = [session.run(None, {"rows": rows[i : i + 1]})[0] for i in range(len(rows))]
    np.testing.assert_array_equal(np.concatenate(alone), together)
