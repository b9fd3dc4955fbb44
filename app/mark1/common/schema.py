"""Options are the fields of a dataclass. They are checked, and put on the command line, from it."""

import ast
import difflib
import inspect
from collections.abc import Collection, Mapping
from dataclasses import Field, dataclass, field, fields
from functools import cache
from itertools import pairwise
from types import NoneType
from typing import Any, Literal, TypeVar, get_args, get_origin

import numpy as np

from mark1.common.validation import alternatives, has_type, require_type
from mark1_golden import InputError

Options = TypeVar("Options")


def between(low: float, high: float, default: float | None = None, text: str = "") -> Any:
    """A field for a number in this range, ends included. `text` is help that has to be computed."""
    return field(default=default, metadata={"bounds": (low, high), "help": text})


def one_of(choices: Collection[str], default: str | None = None, text: str = "") -> Any:
    """A field for a name from a registry, which a `Literal` cannot spell out."""
    return field(default=default, metadata={"choices": choices, "help": text})


class Checked:
    """The base of a dataclass of options that checks its fields when it is made."""

    def __post_init__(self) -> None:
        cls: Any = type(self)
        for name, option in options_of(cls).items():
            if (value := getattr(self, name)) is not option.default:
                object.__setattr__(self, name, option.checked(value))


@dataclass(frozen=True)
class Option:
    name: str
    kind: type
    """bool, int or float; str stands for everything else."""
    default: Any
    choices: tuple[str, ...]
    bounds: tuple[float, float] | None
    hint: Any

    @property
    def flag(self) -> str:
        return flag_of(self.name)

    @property
    def negated(self) -> str:
        return flag_of(f"no_{self.name}")

    def checked(self, value: Any) -> Any:
        """The value as a plain Python object, or an InputError that says what is allowed."""
        if value is self.default:
            return value
        if isinstance(value, np.generic):
            value = value.item()
        if self.choices and not (isinstance(value, str) and value in self.choices):
            raise self._refusal(value, "one of " + ", ".join(self.choices))
        if self.bounds is None:
            require_type(self.flag, value, self.hint)
            return value
        if not (has_type(value, self.kind) and self.bounds[0] <= value <= self.bounds[1]):
            noun = "a whole number" if self.kind is int else "a number"
            low, high = (f"{end:,}" if isinstance(end, int) else f"{end:g}" for end in self.bounds)
            raise self._refusal(value, f"{noun} from {low} to {high}")
        return self.kind(value)

    def _refusal(self, value: Any, allowed: str) -> InputError:
        return InputError(f"{self.flag} must be {allowed}, not {value!r}")


def flag_of(name: str) -> str:
    return "--" + name.replace("_", "-")


def given(keywords: Mapping[str, Any]) -> dict[str, Any]:
    """None stands for an option that was not given."""
    return {name: value for name, value in keywords.items() if value is not None}


def checked(cls: Any, keywords: Mapping[str, Any]) -> dict[str, Any]:
    """The keywords that were given, with those that are fields of `cls` checked one by one."""
    known = options_of(cls)
    return {
        name: known[name].checked(value) if name in known else value
        for name, value in given(keywords).items()
    }


def from_keywords(cls: type[Options], keywords: Mapping[str, Any]) -> Options:
    known = options_of(cls)  # type: ignore[arg-type]
    for name in keywords:
        if name not in known:
            hints = (f"; did you mean {near}?" for near in difflib.get_close_matches(name, known))
            raise InputError(f"there is no option {name!r} here{next(hints, '')}")
    return cls(**given(keywords))


def ignored_keywords(cls: Any, keywords: Mapping[str, Any], reason: str) -> tuple[str, ...]:
    """A note on options that have nothing to act on, unless they are left at their defaults."""
    flags = [
        option.negated if keywords[name] is False else option.flag
        for name, option in options_of(cls).items()
        if name in keywords and not np.array_equal(option.checked(keywords[name]), option.default)
    ]
    verb = "has" if len(flags) == 1 else "have"
    return (f"{', '.join(flags)} {verb} no effect on the result: {reason}",) if flags else ()


def ignored_fields(options: Any, names: Collection[str], reason: str) -> tuple[str, ...]:
    """The note of `ignored_keywords`, for the named fields of a dataclass of options."""
    return ignored_keywords(type(options), {name: getattr(options, name) for name in names}, reason)


@cache
def options_of(cls: Any) -> dict[str, Option]:
    return {each.name: _option(each) for each in fields(cls)}


@cache
def help_of(cls: Any) -> dict[str, str]:
    """Each field's help. Python does not keep the string under a field, so the source is read."""
    texts = {each.name: each.metadata.get("help", "") for each in fields(cls)}
    for declaring in (base for base in cls.__mro__ if "__dataclass_fields__" in vars(base)):
        definition: Any = ast.parse(inspect.getsource(declaring)).body[0]
        for pair in pairwise(definition.body):
            match pair:
                case ast.AnnAssign(target=ast.Name(name)), ast.Expr(ast.Constant(str(text))):
                    texts[name] = " ".join(text.split())
    return texts


def _option(declared: Field[Any]) -> Option:
    first, *others = (each for each in alternatives(declared.type) if each is not NoneType)
    kind = first if first in (bool, int, float) and not others else str
    literals = get_args(first) if get_origin(first) is Literal and not others else ()
    choices, bounds = declared.metadata.get("choices", literals), declared.metadata.get("bounds")
    return Option(declared.name, kind, declared.default, tuple(choices), bounds, declared.type)
