"""Every setting, declared once. The library's keywords, the commands' options and the window's forms come from here."""

from collections.abc import Callable
from dataclasses import dataclass
from types import NoneType
from typing import Any, Literal, Self, get_args, get_origin

from pydantic import BaseModel, ConfigDict, Field, ValidationError
from pydantic.fields import FieldInfo

from segtrack.errors import InputError

Progress = Callable[[float], object]
"""Receives the share of the work that is done, on the caller's thread. Raise `Cancelled` from it to stop."""


@dataclass(frozen=True)
class Setting:
    """What a command or a form needs in order to offer one setting."""

    name: str
    title: str
    help: str
    default: Any
    kind: type
    """bool, int, float or str."""
    choices: tuple[str, ...]
    limits: tuple[float, float] | None
    none_label: str | None
    """What None means, for a setting that may be None."""

    @property
    def allowed(self) -> str:
        if self.choices:
            return "one of " + ", ".join(self.choices)
        if self.limits:
            return f"a {'whole ' * (self.kind is int)}number from {self.limits[0]:g} to {self.limits[1]:g}"
        return "true or false"


class Settings(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False, defer_build=True)

    @classmethod
    def of(cls, **values: Any) -> Self:
        """Check keywords, and raise `InputError` for the first one that is unknown or out of range."""
        try:
            return cls(**values)
        except ValidationError as error:
            name = str(error.errors()[0]["loc"][0])
        if name not in cls.model_fields:
            raise InputError(f"There is no setting called {name}; choose from {', '.join(cls.model_fields)}.")
        setting = _describe(name, cls.model_fields[name])
        raise InputError(f"{setting.title} must be {setting.allowed}, not {values[name]!r}.")

    @classmethod
    def describe(cls) -> list[Setting]:
        return [_describe(name, field) for name, field in cls.model_fields.items()]


def _setting(
    default: Any, title: str, help: str, limits: tuple[float, float] | None = None, none_label: str | None = None
) -> Any:
    low, high = limits or (None, None)
    extra: dict[str, Any] = {"limits": limits, "none_label": none_label}
    return Field(default, title=title, description=help, ge=low, le=high, json_schema_extra=extra)


def _describe(name: str, field: FieldInfo) -> Setting:
    arguments = [argument for argument in get_args(field.annotation) if argument is not NoneType]
    choices = tuple(arguments) if get_origin(field.annotation) is Literal else ()
    kind: Any = str if choices else arguments[0] if arguments else field.annotation
    extra: Any = field.json_schema_extra
    return Setting(name, str(field.title), str(field.description), field.default, kind, choices, **extra)


class FilterSettings(Settings):
    spatial_radius: int | None = _setting(
        7,
        "Spatial radius",
        "How far a pixel looks for similar ones, in pixels. Larger values smooth away larger texture, and take longer.",
        limits=(1, 63),
        none_label="Colour alone",
    )
    color_radius: float = _setting(
        5.0,
        "Colour radius",
        "How different two colours can be and still blend, in units of the colour space. Raise it for fewer regions.",
        limits=(1, 100),
    )
    kernel: Literal["uniform", "epanechnikov", "gaussian"] = _setting(
        "uniform", "Kernel", "How a neighbour's weight falls with its distance. Uniform is the fastest."
    )
    color_space: Literal["lab", "luv", "rgb"] = _setting(
        "lab", "Colour space", "Where colours are compared. Lab and Luv follow the eye; RGB needs a larger radius."
    )


class SegmentSettings(FilterSettings):
    min_size: int = _setting(
        20, "Smallest region", "Regions with fewer pixels join their most similar neighbour.", limits=(1, 100_000)
    )


class TrackSettings(Settings):
    method: Literal["color"] = _setting("color", "Method", "How the object is followed: by its colours.")
    masks: bool = _setting(True, "Masks", "Outline the object in every frame. Boxes alone are faster.")


class ExportSettings(Settings):
    pictures: bool = _setting(True, "Include pictures", "Put the pictures that the masks belong to in a data set.")
