"""The Fortran that fills and shows variables, as memory.py does in the model."""

from dataclasses import replace

from generator.entities import bounds_text, listed, plus


def allocation(name, component):
    if component.has_deferred_length:
        specification = component.type.specification(f"{component.type.length} + me")
        return [f"allocate ({specification} :: {name})"]
    bounds = list(component.bounds)
    if component.is_ragged:
        bounds[0] = (f"{bounds[0][0]} - mod(me, 3)", f"{bounds[0][1]} + me/2")
    if component.attribute != "pointer" or not bounds:
        return [f"allocate ({name}{bounds_text(bounds)})"]
    # Every other element of the target, backwards.
    first = f"{plus(f'2*({bounds[0][1]})', 1)} - 2*({bounds[0][0]})"
    others = [":"] * len(bounds[1:])
    lines = [
        replace(component, name="whole").declaration(),
        f"allocate (whole{bounds_text([(1, first), *bounds[1:]])})",
        f"{name}{bounds_text((lower, '') for lower, _ in bounds)} => "
        f"whole{listed('()', [f'{first}:1:-2', *others])}",
    ]
    return ["block", *indented(lines), "end block"]


def show_calls(name, entity):
    has_bounds = entity.is_deferred and entity.bounds and not entity.cobounds
    bounds = [f"call show_int4(lbound({name}))"] if has_bounds else []
    return [*bounds, f"call show_{entity.type.name}({name})"]


def provided(condition, lines):
    return [f"if ({condition}) then", *indented(lines), "end if"] if condition else lines


def indented(lines):
    return [f"  {line}" for line in lines]


def procedures_for(derived):
    fill, show = [], []
    for part in derived.components:
        name = f"x%{part.name}"
        lines = [*(allocation(name, part) if part.is_deferred else [])]
        lines.append(f"call fill_{part.type.name}({name})")
        fill += provided(part.is_sparse and "mod(me, 2) == 1", lines)
        show += provided(part.is_sparse and f"allocated({name})", show_calls(name, part))
    return [
        line
        for verb, intent, body in (("fill", "inout", fill), ("show", "in", show))
        for line in (
            f"impure elemental subroutine {verb}_{derived.name}(x)",
            *indented([f"type({derived.name}), intent({intent}) :: x", *body]),
            "end subroutine",
        )
    ]
