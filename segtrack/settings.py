"""Every setting, declared once. The library's keywords, the commands' options and the window's forms come from here."""

from dataclasses import dataclass
from types import NoneType
from typing import Any, ClassVar, Literal, Self, get_args, get_origin

from pydantic import BaseModel, ConfigDict, Field, ValidationError
from pydantic.fields import FieldInfo

from segtrack.errors import InputError
from segtrack_core.threads import Progress as Progress

_CHOICE_TITLES = {
    "agnes": "AGNES",
    "bic": "BIC",
    "calinski_harabasz": "Calinski-Harabasz",
    "color": "Colour",
    "dbscan": "DBSCAN",
    "diag": "Diagonal",
    "diana": "DIANA",
    "gmm": "GMM",
    "kmeans": "k-means",
    "kmedoids": "k-medoids",
    "rgb": "RGB",
}


def choice_title(choice: str) -> str:
    """What people call one of a setting's choices."""
    return _CHOICE_TITLES.get(choice, choice.replace("_", " ").capitalize())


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
    methods: tuple[str, ...] = ()
    """The values of the `method` setting for which it matters. Empty if it always does."""
    flag: str | None = None
    """A shorter name on the command line."""

    @property
    def allowed(self) -> str:
        if self.choices:
            return "one of " + ", ".join(self.choices)
        if self.limits:
            return f"a {'whole ' * (self.kind is int)}number from {self.limits[0]:,} to {self.limits[1]:,}"
        return "true or false"


class Settings(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False, defer_build=True)
    common: ClassVar[tuple[str, ...]] = ()
    """The settings that a form offers first, with the rest folded away. If empty, it shows all."""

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
    default: Any,
    title: str,
    help: str,
    limits: tuple[float, float] | None = None,
    none_label: str | None = None,
    methods: tuple[str, ...] = (),
    flag: str | None = None,
) -> Any:
    low, high = limits or (None, None)
    extra: dict[str, Any] = {"limits": limits, "none_label": none_label, "methods": methods, "flag": flag}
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
    common = ("detail", "n_regions")

    detail: float = _setting(
        0.5,
        "Detail",
        "How far regions are merged: 0 is one region, and 1 keeps every mean-shift region.",
        limits=(0, 1),
    )
    n_regions: int | None = _setting(
        None,
        "Regions",
        "Merge until this many regions are left, whatever the detail.",
        limits=(1, 100_000),
        none_label="By detail",
        flag="--regions",
    )
    min_size: int = _setting(
        20, "Smallest region", "Regions with fewer pixels join their most similar neighbour.", limits=(1, 100_000)
    )


class QuantizeSettings(Settings):
    common = ("n_colors", "method", "bandwidth", "eps", "linkage", "dither")

    n_colors: int | None = _setting(
        16, "Colours", "The most colours in the palette.", limits=(1, 256), none_label="Automatic", flag="-k"
    )
    method: Literal["kmeans", "kmedoids", "gmm", "mean_shift", "dbscan", "agnes", "diana", "spectral"] = _setting(
        "kmeans", "Method", "How colours are grouped. k-means stays closest to the picture."
    )
    color_space: Literal["lab", "luv", "rgb"] = _setting(
        "lab", "Colour space", "Where colours are compared. Lab and Luv follow the eye."
    )
    dither: bool = _setting(False, "Dither", "Mix palette colours in a fine grain, which hides banding.")
    criterion: Literal["elbow", "silhouette", "calinski_harabasz", "bic"] = _setting(
        "elbow",
        "Count by",
        "How an automatic number of colours is chosen.",
        methods=("kmeans", "kmedoids", "gmm", "agnes", "diana", "spectral"),
    )
    covariance_type: Literal["full", "diag", "spherical"] = _setting(
        "full", "Covariance", "The shapes that a mixture's groups may take.", methods=("gmm",)
    )
    linkage: Literal["ward", "average", "complete", "centroid", "single"] = _setting(
        "ward", "Linkage", "How the distance between two groups is measured.", methods=("agnes",)
    )
    bandwidth: float | None = _setting(
        None,
        "Bandwidth",
        "The radius within which colours draw together. Raise it for fewer colours.",
        limits=(1, 200),
        none_label="Automatic",
        methods=("mean_shift",),
    )
    eps: float | None = _setting(
        None,
        "Reach",
        "How near two colours must be to count as neighbours (eps). Raise it for less noise.",
        limits=(0.1, 200),
        none_label="Automatic",
        methods=("dbscan",),
    )
    min_samples: int | None = _setting(
        None,
        "Least pixels",
        "How many pixels a colour needs within reach to hold a group together.",
        limits=(1, 100_000_000),
        none_label="Automatic",
        methods=("dbscan",),
    )


class TrackSettings(Settings):
    method: Literal["combined", "color"] = _setting(
        "combined", "Method", "How the object is followed: by its colours and its pattern, or faster by colour alone."
    )
    masks: bool = _setting(True, "Masks", "Outline the object in every frame. Boxes alone are faster.")


class MotionSettings(Settings):
    sensitivity: float = _setting(
        0.5, "Sensitivity", "Raise it to find fainter moving objects, and lower it if noise is found.", limits=(0, 1)
    )
    min_area: int | None = _setting(
        None,
        "Smallest object",
        "Moving things with fewer pixels are ignored.",
        limits=(1, 100_000_000),
        none_label="Automatic",
    )
    ignore_shadows: bool = _setting(
        True, "Ignore shadows", "Leave out what only dims the background. Turn it off for pale grey objects."
    )


class ExportSettings(Settings):
    pictures: bool = _setting(True, "Include pictures", "Put the pictures that the masks belong to in a data set.")
    polygons: bool = _setting(
        False, "Polygons", "Write outlines as polygons, in place of masks (COCO, LabelMe) or boxes (YOLO, CVAT)."
    )
