"""Sixteen numbers that one instruction works on, for loops that Numba would not vectorise by itself.

Lanes exist only inside kernels. They hold float32, int16 or int32, and support arithmetic, shifts, `&`, `|` and
comparisons. A scalar beside lanes is converted to their type and repeated. LLVM maps the operations to whatever
vector unit the processor has. Nothing checks bounds: a load or a store touches LANES elements.
"""

import operator
from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, lower_builtin, models, register_model, type_callable

LANES = 16
type Lanes = Any
_INDEX = ir.IntType(32)


class _LanesType(types.Type):  # type: ignore[misc]
    def __init__(self, dtype: Any, count: int = LANES) -> None:
        self.dtype, self.count = dtype, count
        super().__init__(f"Lanes({dtype}, {count})")


@register_model(_LanesType)
class _LanesModel(models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, lanes: _LanesType) -> None:
        element = manager.lookup(lanes.dtype).get_value_type()
        super().__init__(manager, lanes, ir.VectorType(element, lanes.count))


def padded(count: int) -> int:
    """Round up to a whole number of lanes."""
    return -(-count // LANES) * LANES


def _operation(define: Callable[..., Any]) -> Callable[..., Any]:
    return intrinsic(define)


def _is_float(lanes: _LanesType) -> bool:
    return isinstance(lanes.dtype, types.Float)


def _shuffle(builder: Any, vector: Any, indices: Any) -> Any:
    return builder.shuffle_vector(vector, vector, ir.VectorType(_INDEX, len(indices))(list(indices)))


def _broadcast(context: Any, builder: Any, value: Any, source: Any, lanes: _LanesType) -> Any:
    if isinstance(source, _LanesType):
        return value
    scalar = context.cast(builder, value, source, lanes.dtype)
    vector = builder.insert_element(context.get_value_type(lanes)(ir.Undefined), scalar, _INDEX(0))
    return _shuffle(builder, vector, [0] * lanes.count)


def _common_type(*operands: Any) -> _LanesType | None:
    found = {operand for operand in operands if not isinstance(operand, types.Number)}
    return found.pop() if len(found) == 1 and isinstance(next(iter(found)), _LanesType) else None


def _llvm(name: str) -> Callable[..., Any]:
    """An LLVM intrinsic whose operands and result are all of one vector type."""

    def emit(builder: Any, *operands: Any) -> Any:
        vector = operands[0].type
        function = ir.FunctionType(vector, [vector] * len(operands))
        full_name = f"llvm.{name}.v{vector.count}{vector.element.intrinsic_name}"
        return builder.call(cgutils.get_or_insert_function(builder.module, function, full_name), operands)

    return emit


def _float_instruction(name: str) -> Callable[..., Any]:
    return lambda builder, *operands: getattr(builder, name)(*operands, flags=["contract"])


def _float_choice(comparison: str) -> Callable[..., Any]:
    return lambda builder, left, right: builder.select(builder.fcmp_ordered(comparison, left, right), left, right)


def _overload(function: Any, on_floats: Any, on_integers: Any, result: Any = None) -> None:
    """Teach Numba a two-argument operator or built-in function."""

    def result_type(left: Any, right: Any) -> _LanesType | None:
        lanes = _common_type(left, right)
        return lanes and _LanesType(result or lanes.dtype, lanes.count)

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        lanes = _common_type(*signature.args)
        assert lanes
        operands = [_broadcast(context, builder, *pair, lanes) for pair in zip(values, signature.args, strict=True)]
        return (on_floats if _is_float(lanes) else on_integers)(builder, *operands)

    type_callable(function)(lambda _: result_type)
    for operands in (_LanesType, _LanesType), (_LanesType, types.Number), (types.Number, _LanesType):
        lower_builtin(function, *operands)(generate)


for _name, _on_floats, _on_integers in [
    ("add", _float_instruction("fadd"), ir.IRBuilder.add),
    ("sub", _float_instruction("fsub"), ir.IRBuilder.sub),
    ("mul", _float_instruction("fmul"), ir.IRBuilder.mul),
    ("truediv", _float_instruction("fdiv"), None),
    ("and", None, ir.IRBuilder.and_),
    ("or", None, ir.IRBuilder.or_),
    ("lshift", None, ir.IRBuilder.shl),
    ("rshift", None, ir.IRBuilder.ashr),
]:
    _overload(getattr(operator, f"__{_name}__"), _on_floats, _on_integers)
    _overload(getattr(operator, f"__i{_name}__"), _on_floats, _on_integers)

for _name, _symbol in {"lt": "<", "le": "<=", "gt": ">", "ge": ">=", "eq": "=="}.items():
    _overload(
        getattr(operator, _name),
        lambda builder, left, right, symbol=_symbol: builder.fcmp_ordered(symbol, left, right),
        lambda builder, left, right, symbol=_symbol: builder.icmp_signed(symbol, left, right),
        types.boolean,
    )


def _function(on_floats: Any, on_integers: Any) -> Callable[[Lanes, Lanes], Lanes]:
    def function(left: Lanes, right: Lanes) -> Lanes:
        raise TypeError("Lanes exist only inside kernels.")

    _overload(function, on_floats, on_integers)
    return function


minimum = _function(_float_choice("<"), _llvm("smin"))
maximum = _function(_float_choice(">"), _llvm("smax"))
saturating_sub = _function(None, _llvm("ssub.sat"))


def _address(context: Any, builder: Any, array_type: Any, array: Any, index: Any) -> Any:
    pointer = builder.gep(context.make_array(array_type)(context, builder, array).data, [index])
    return builder.bitcast(pointer, context.get_value_type(_LanesType(array_type.dtype)).as_pointer())


@_operation
def load(_: Any, array: Any, index: Any) -> Any:
    """`load(array, index)`: the elements from a flat index of a C-contiguous array."""

    def generate(context: Any, builder: Any, _: Any, values: Any) -> Any:
        return builder.load(_address(context, builder, array, *values), align=1)

    return (_LanesType(array.dtype)(array, types.intp), generate) if array.layout == "C" else None


@_operation
def store(_: Any, array: Any, index: Any, lanes: Any) -> Any:
    """`store(array, index, lanes)`: the reverse of `load`."""

    def generate(context: Any, builder: Any, _: Any, values: Any) -> None:
        builder.store(values[2], _address(context, builder, array, *values[:2]), align=1)

    fits = array.layout == "C" and lanes == _LanesType(array.dtype)
    return (types.void(array, types.intp, lanes), generate) if fits else None


@_operation
def splat(_: Any, scalar: Any) -> Any:
    """`splat(np.float32(0))`: a scalar in every lane, keeping its type."""
    lanes = _LanesType(scalar)
    return lanes(scalar), lambda context, builder, _, values: _broadcast(context, builder, values[0], scalar, lanes)


@_operation
def where(_: Any, condition: Any, chosen: Any, otherwise: Any) -> Any:
    """`where(condition, chosen, otherwise)`, lane by lane. One of the two choices may be a scalar."""
    lanes = _common_type(chosen, otherwise)
    if lanes is None:
        return None

    def generate(context: Any, builder: Any, _: Any, values: Any) -> Any:
        first = _broadcast(context, builder, values[1], chosen, lanes)
        return builder.select(values[0], first, _broadcast(context, builder, values[2], otherwise, lanes))

    return lanes(condition, chosen, otherwise), generate


@_operation
def convert(_: Any, lanes: Any, dtype: Any) -> Any:
    """`convert(lanes, np.int16)`. Floats round to the nearest integer, which must fit."""
    result = _LanesType(dtype.instance_type, lanes.count)

    def generate(context: Any, builder: Any, _: Any, values: Any) -> Any:
        vector, target = values[0], context.get_value_type(result)
        if _is_float(lanes):
            return builder.fptosi(_llvm("rint")(builder, vector), target)
        if _is_float(result):
            return builder.sitofp(vector, target)
        return (builder.sext if result.dtype.bitwidth > lanes.dtype.bitwidth else builder.trunc)(vector, target)

    return result(lanes, dtype), generate


@_operation
def sqrt(_: Any, lanes: Any) -> Any:
    """`sqrt(lanes)`, of floats."""
    return lanes(lanes), lambda _, builder, __, values: _llvm("sqrt")(builder, values[0])


@_operation
def view(_: Any, lanes: Any, dtype: Any) -> Any:
    """`view(lanes, np.int32)`: the same bits, read as another type of the same width."""
    result = _LanesType(dtype.instance_type, lanes.count)
    return result(lanes, dtype), lambda context, builder, _, values: builder.bitcast(
        values[0], context.get_value_type(result)
    )


def _reduction(lanes: _LanesType, combine: Callable[..., Any]) -> Any:
    def generate(_: Any, builder: Any, __: Any, values: Any) -> Any:
        vector = values[0]
        while (half := vector.type.count // 2) > 0:
            halves = _shuffle(builder, vector, range(half)), _shuffle(builder, vector, range(half, 2 * half))
            vector = combine(builder, *halves)
        return builder.extract_element(vector, _INDEX(0))

    return lanes.dtype(lanes), generate


@_operation
def total(_: Any, lanes: Any) -> Any:
    """`total(lanes)`: the sum of the lanes, in their own type and in a fixed order."""
    return _reduction(lanes, ir.IRBuilder.fadd if _is_float(lanes) else ir.IRBuilder.add)


@_operation
def least(_: Any, lanes: Any) -> Any:
    """`least(lanes)`: the lowest of the lanes."""
    return _reduction(lanes, _float_choice("<") if _is_float(lanes) else _llvm("smin"))


@_operation
def paired_products(_: Any, left: Any, right: Any) -> Any:
    """`paired_products(left, right)`: int16 products, added in pairs into half as many int32 lanes."""

    def generate(_: Any, builder: Any, __: Any, values: Any) -> Any:
        products = builder.mul(*(builder.sext(value, ir.VectorType(_INDEX, LANES)) for value in values))
        return builder.add(*(_shuffle(builder, products, range(first, LANES, 2)) for first in (0, 1)))

    return _LanesType(types.int32, LANES // 2)(left, right), generate


@_operation
def bits(_: Any, condition: Any) -> Any:
    """`bits(condition)`: an integer whose bit i says whether lane i is true."""

    def generate(_: Any, builder: Any, __: Any, values: Any) -> Any:
        return builder.zext(builder.bitcast(values[0], ir.IntType(condition.count)), ir.IntType(64))

    return types.int64(condition), generate


@_operation
def lowest_bit(_: Any, integer: Any) -> Any:
    """`lowest_bit(integer)`: the position of the lowest bit that is set."""
    return types.int64(types.int64), lambda _, builder, __, values: builder.cttz(values[0], cgutils.false_bit)


@_operation
def count_bits(_: Any, integer: Any) -> Any:
    """`count_bits(integer)`: how many bits are set."""
    return types.int64(types.int64), lambda _, builder, __, values: builder.ctpop(values[0])
