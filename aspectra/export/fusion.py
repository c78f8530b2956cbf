"""Replaces traced steps by operators that take less time, or whose result does not depend on the batch.

ONNX Runtime's own optimiser does not recognise attention once the products around it are int8. A backbone whose
attention has another form than BERT's keeps it as it was traced.
"""

from typing import Any

import numpy as np
import onnx
from onnxscript import ir, rewriter
from onnxscript.rewriter import pattern

RUNTIME_DOMAIN = "com.microsoft"
_HEADS_FIRST, _HEADS_FIRST_TRANSPOSED = [0, 2, 1, 3], [0, 2, 3, 1]


def fuse_operators(model: onnx.ModelProto) -> onnx.ModelProto:
    return rewriter.rewrite(model, [_Attention.rule(), _Gelu.rule(), _SumInOrder.rule()])


class _Attention(pattern.RewriteRuleClassBase):
    """The operator reads the heads where they lie, which spares four transposes."""

    def pattern(self, op: Any, query: Any, key: Any, key_bias: Any, value: Any, scale: Any, mask: Any) -> Any:
        def heads(rows: Any, order: list[int]) -> Any:
            return op.Transpose(op.Reshape(rows, pattern.ANY_VALUE), perm=order)

        queries, keys = heads(query, _HEADS_FIRST), heads(op.Add(key, key_bias), _HEADS_FIRST_TRANSPOSED)
        products = op.MatMul(queries, keys, _outputs=["products"])
        weights = op.Softmax(op.Add(op.Mul(products, scale), mask), axis=-1)
        mixed = op.Transpose(op.MatMul(weights, heads(value, _HEADS_FIRST)), perm=_HEADS_FIRST)
        return op.Reshape(mixed, pattern.ANY_VALUE, _outputs=["output"])

    def check(self, context: Any, **found: Any) -> Any:  # type: ignore[override]
        ranks = {"query": 3, "key": 3, "value": 3, "output": 3, "products": 4, "key_bias": 1, "scale": 0}
        fits = all(_rank(found[name]) == rank for name, rank in ranks.items())
        return fits and found["scale"].const_value is not None and _hides_nothing(found["mask"])

    def rewrite(self, op: Any, **found: Any) -> Any:
        # The keys' bias adds one number to all of a query's products, which the softmax ignores.
        heads, scale = found["products"].shape[1], found["scale"].const_value.numpy().item()
        inputs = found["query"], found["key"], found["value"]
        return op.Attention(*inputs, q_num_heads=heads, kv_num_heads=heads, scale=scale)


class _Gelu(pattern.RewriteRuleClassBase):
    """GELU by tanh. It is within 0.0005 of the exact one, far less than the rounding to int8 that follows."""

    def pattern(self, op: Any, rows: Any, bias: Any) -> Any:
        return op.Gelu(op.Add(rows, bias))

    def check(self, context: Any, **found: Any) -> Any:  # type: ignore[override]
        return _rank(found["bias"]) == 1

    def rewrite(self, op: Any, **found: Any) -> Any:
        return op.FastGelu(found["rows"], found["bias"], _domain=RUNTIME_DOMAIN)


class _SumInOrder(pattern.RewriteRuleClassBase):
    """Along any axis but the last, `ReduceSum` adds in another order for a batch of one, and so rounds differently."""

    def pattern(self, op: Any, terms: Any, axes: Any) -> Any:
        return op.ReduceSum(terms, axes, _outputs=["total"])

    def check(self, context: Any, **found: Any) -> Any:  # type: ignore[override]
        terms, axes = found["terms"], found["axes"].const_value
        is_middle = axes is not None and axes.numpy().tolist() == [1] and _rank(terms) == 3
        return is_middle and terms.dtype == ir.DataType.FLOAT

    def rewrite(self, op: Any, **found: Any) -> Any:
        last = op.Constant(value_ints=[-1]) if _rank(found["total"]) == 3 else op.Constant(value_int=-1)
        return op.Gather(op.CumSum(found["terms"], op.Constant(value_int=1)), last, axis=1)


def _rank(value: ir.Value) -> int | None:
    return None if value.shape is None else len(value.shape)


def _hides_nothing(mask: ir.Value) -> bool:
    """Whether this is the mask that transformers makes for a batch without padding: 0 wherever `position >= 0`."""
    source: Any = mask
    for operator in "Where", "Expand", "GreaterOrEqual", "Unsqueeze", "Unsqueeze", "Range":
        node = source.producer()
        if node is None or node.op_type != operator:
            return False
        if operator in ("Where", "GreaterOrEqual") and not _is_zero(node.inputs[1]):
            return False
        source = node.inputs[0]
    return _is_zero(source)


def _is_zero(value: Any) -> bool:
    return value.const_value is not None and not np.any(value.const_value.numpy())
