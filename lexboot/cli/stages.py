"""The commands that run the stages."""

import enum
import functools
import inspect
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, get_args

import typer

from lexboot.cli.options import ConfigOption, StoreOption
from lexboot.names import Engine, Family, Method, Section, Tagger

if TYPE_CHECKING:
    from lexboot.settings import Settings

app = typer.Typer()


def _choices(names: Any) -> Any:
    """Typer takes a Literal for an option, but not for one that may be repeated."""
    return list[enum.StrEnum("Choice", {name: name for name in get_args(names)})]  # type: ignore[misc]


# Each flag overrides the setting of its name, in its section.
FLAGS: dict[str, dict[str, tuple[Any, str]]] = {
    "corpus": {
        "id_column": (str, "The column or key that holds a document's id."),
        "text_column": (str, "The column or key that holds its text."),
        "add": (_choices(Section), "Add this part of each patent to its description."),
        "codes": (list[str], "Keep only patents under these IPC or CPC codes, such as C08,A61K31."),
        "since": (str, "Keep only patents dated on or after this day, as 2020-01-31."),
        "until": (str, "Keep only patents dated on or before this day."),
    },
    "annotate": {
        "tagger": (Tagger, "By default the one that the store uses, else fast."),
        "model": (Path, "Weights from `lexboot tagger train`, or the folder of Stanza's models."),
    },
    "bootstrap": {
        "method": (Method, "By default combined."),
        "size": (int, "Learned terms per class. By default combined finds it, and Basilisk takes 1,000."),
        "engine": (Engine, "Where Basilisk's iterations run. By default auto."),
        "pool_size": (int, "Patterns in Basilisk's first pool. By default 20."),
        "per_iteration": (int, "Terms that a class gains in an iteration. By default 5."),
        "stop_classes": (list[str], "A class of the seeds that only soaks up drift, and is not published."),
        "decisions": (bool, "Follow the decisions made in reviews, as by default."),
    },
    "spark": {
        "master": (str, "A Spark master. By default Spark runs embedded, on all the cores."),
        "memory": (str, "The heap of embedded Spark, such as 4g. By default half of the machine's memory."),
        "jars": (Path, "A folder made by `lexboot jars`, for machines without Maven Central."),
    },
}

Corpus = Annotated[list[str], typer.Argument(help="Files, folders, globs and URIs.", metavar="CORPUS...")]
SeedsOption = Annotated[str, typer.Option(help="A text file with a term a line, a folder of them, or a CSV.")]
NameOption = Annotated[str | None, typer.Option(help="The lexicon's name. By default the method's.")]
SummaryOption = Annotated[str | None, typer.Option(help="Also write the job's JSON summary here.")]
FamiliesOption: Any = Annotated[
    _choices(Family) | None,
    typer.Option(help="By default coordination, and every family that the store has."),
]


def job_command(*sections: str) -> Callable[[Callable[..., None]], Callable[..., None]]:
    """Give a command the flags of these sections in place of its `settings`, and show its job at the terminal."""
    flags = {name: (section, *flag) for section in (*sections, "spark") for name, flag in FLAGS[section].items()}
    options = {name: Annotated[kind | None, typer.Option(help=text)] for name, (_, kind, text) in flags.items()}

    def decorate(function: Callable[..., None]) -> Callable[..., None]:
        @functools.wraps(function, assigned=("__name__", "__doc__"))
        def command(config: Path | None, summary: str | None, **arguments: Any) -> None:
            from lexboot.cli.terminal import showing
            from lexboot.settings import Settings

            given: dict[str, dict[str, Any]] = {}
            for name, (section, *_) in flags.items():
                given.setdefault(section, {})[name] = arguments.pop(name)
            settings = Settings.load(config, **given)
            with showing(summary):
                function(settings=settings, **arguments)

        own = [p for p in inspect.signature(function).parameters.values() if p.name != "settings"]
        added = [
            inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, default=None, annotation=annotation)
            for name, annotation in (options | {"config": ConfigOption, "summary": SummaryOption}).items()
        ]
        vars(command)["__signature__"] = inspect.Signature(own + added)
        command.__annotations__ = {parameter.name: parameter.annotation for parameter in own + added}
        return command

    return decorate


@app.command()
@job_command("corpus", "annotate", "bootstrap")
def run(settings: "Settings", corpus: Corpus, store: StoreOption, seeds: SeedsOption, name: NameOption = None) -> None:
    """Go from a corpus and seeds to a lexicon, doing only what is new."""
    from lexboot import api

    api.run(corpus, store, seeds, name, settings)


@app.command()
@job_command("corpus")
def ingest(settings: "Settings", corpus: Corpus, store: StoreOption) -> None:
    """Add documents and patent dumps to a store."""
    from lexboot import api

    api.ingest(corpus, store, settings)


@app.command()
@job_command("annotate")
def annotate(settings: "Settings", store: StoreOption) -> None:
    """Tag and chunk the store's new documents."""
    from lexboot import api

    api.annotate(store, settings)


@app.command()
@job_command()
def extract(settings: "Settings", store: StoreOption, family: FamiliesOption = None) -> None:
    """Build the tables of terms, patterns and co-occurrences."""
    from lexboot import api

    api.extract(store, [choice.value for choice in family or ()], settings)


@app.command()
@job_command("bootstrap")
def bootstrap(settings: "Settings", store: StoreOption, seeds: SeedsOption, name: NameOption = None) -> None:
    """Learn a lexicon from seeds."""
    from lexboot import api

    api.bootstrap(store, seeds, name, settings)
