"""Settings: one validated TOML file, overridden by flags."""

import datetime
import difflib
import os
import re
import tomllib
from pathlib import Path
from typing import Any, Self

from pydantic import (
    BaseModel,
    ConfigDict,
    Field,
    PositiveInt,
    ValidationError,
    field_validator,
    model_validator,
)

from lexboot.errors import LexbootError
from lexboot.names import Engine, Family, Method, Section, Tagger


class Model(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)


class CorpusSettings(Model):
    id_column: str | None = None
    text_column: str | None = None
    add: list[Section] = []
    codes: list[str] = []
    since: datetime.date | None = None
    until: datetime.date | None = None
    max_broken_share: float = Field(0.1, ge=0, le=1)

    @field_validator("codes")
    @classmethod
    def _compact_codes(cls, codes: list[str]) -> list[str]:
        compact = {"".join(part.split()).upper() for code in codes for part in code.split(",")}
        for code in compact:
            if not re.fullmatch(r"[A-HY](\d\d([A-Z](\d{1,4}(/\d*)?)?)?)?", code):
                raise ValueError(f"{code!r} is not an IPC or CPC code such as C08, A61K or A61K31/445")
        return sorted(compact)

    @field_validator("since", "until", mode="before")
    @classmethod
    def _day(cls, day: Any) -> Any:
        """Pydantic would read a number as seconds since 1970."""
        try:
            return day if day is None or isinstance(day, datetime.date) else datetime.date.fromisoformat(str(day))
        except ValueError:
            raise ValueError(f"write a day, as 2020-01-31, not {day}") from None

    @model_validator(mode="after")
    def _dates_in_order(self) -> Self:
        if self.since and self.until and self.since > self.until:
            raise ValueError(f"since ({self.since}) is after until ({self.until})")
        return self


class AnnotateSettings(Model):
    tagger: Tagger = "fast"
    model: Path | None = None


class Thresholds(Model):
    """What is left unset follows the family and the size of the corpus."""

    min_term_frequency: PositiveInt | None = None
    min_pair_count: PositiveInt | None = None
    min_pattern_terms: PositiveInt | None = None


class BootstrapSettings(Model):
    method: Method = "combined"
    size: PositiveInt | None = None
    engine: Engine = "auto"
    pool_size: PositiveInt = 20
    per_iteration: PositiveInt = 5
    stop_classes: list[str] = []
    decisions: bool = True  # follow what `lexboot review` has saved
    checkpoint_seconds: float = Field(30, ge=0)


class SparkSettings(Model):
    master: str | None = None
    memory: str | None = None
    jars: Path | None = None
    conf: dict[str, str] = {}

    @field_validator("memory")
    @classmethod
    def _jvm_size(cls, memory: str | None) -> str | None:
        if memory is None:
            return None
        size = re.fullmatch(r"(\d+) ?([mg])(i?b)?", memory.lower())
        if not size or int(size[1]) < (1 if size[2] == "g" else 512):
            raise ValueError("write a size of at least 512m, such as 4g")
        return size[1] + size[2]

    @field_validator("conf", mode="before")
    @classmethod
    def _flat_strings(cls, conf: Any) -> Any:
        """TOML reads a dotted key without quotes as nested tables."""
        if not isinstance(conf, dict):
            return conf
        flat: dict[str, Any] = {}
        for key, value in conf.items():
            if isinstance(value, dict):
                flat |= cls._flat_strings({f"{key}.{inner}": item for inner, item in value.items()})
            elif re.fullmatch(r"spark\.hadoop\.fs\.s3a\.(endpoint(\.region)?|access\.key|secret\.key)", key):
                raise ValueError(f"{key} would reach Spark alone. Use the [s3] section and the AWS_ variables")
            else:
                flat[key] = str(value).lower() if isinstance(value, int | float) else value
        return flat


class S3Settings(Model):
    """Credentials come from the environment, never from this file, since lexicons record their settings."""

    endpoint: str | None = Field(default_factory=lambda: os.environ.get("AWS_ENDPOINT_URL"))
    region: str | None = Field(default_factory=lambda: os.environ.get("AWS_REGION"))


class Settings(Model):
    corpus: CorpusSettings = Field(default_factory=lambda: CorpusSettings.model_validate({}))
    annotate: AnnotateSettings = AnnotateSettings()
    extract: dict[Family, Thresholds] = {}
    bootstrap: BootstrapSettings = Field(default_factory=lambda: BootstrapSettings.model_validate({}))
    spark: SparkSettings = Field(default_factory=lambda: SparkSettings.model_validate({}))
    s3: S3Settings = Field(default_factory=S3Settings)

    @classmethod
    def load(cls, file: str | os.PathLike[str] | None = None, **flags: dict[str, Any]) -> Self:
        """The file's settings with `flags`, by section, laid over them. A flag that is None was not given."""
        values = _read_toml(Path(file)) if file else {}
        cls._validated(values, f"{file}: ")
        for section, given in flags.items():
            values[section] = values.get(section, {}) | {k: v for k, v in given.items() if v is not None}
        return cls._validated(values, "")

    @classmethod
    def _validated(cls, values: dict[str, Any], source: str) -> Self:
        try:
            return cls.model_validate(values)
        except ValidationError as error:
            raise LexbootError(source + _describe(error)) from error


def _read_toml(file: Path) -> dict[str, Any]:
    from lexboot.text import decode

    try:
        return tomllib.loads(decode(file.read_bytes()))
    except OSError as error:
        raise LexbootError(f"{file}: {error.strerror}") from error
    except tomllib.TOMLDecodeError as error:
        raise LexbootError(f"{file}: not valid TOML: {error}") from error


def _describe(error: ValidationError) -> str:
    first = error.errors()[0]
    key = ".".join(str(part) for part in first["loc"] if part != "[key]")
    if first["type"] != "extra_forbidden":
        return f"{key}: {first['msg'].removeprefix('Value error, ')}"
    known = list(Settings.model_fields) + [f"extract.FAMILY.{name}" for name in Thresholds.model_fields]
    for section, model in Settings():
        known += [f"{section}.{name}" for name in getattr(type(model), "model_fields", ())]
    close = difflib.get_close_matches(key, known, n=1, cutoff=0.4)
    return f"unknown setting {key}" + (f"; did you mean {close[0]}?" if close else "")
