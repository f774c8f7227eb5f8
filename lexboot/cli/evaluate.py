"""`lexboot evaluate`."""

import json
from dataclasses import asdict
from typing import TYPE_CHECKING, Annotated, Any

import typer

from lexboot.cli.options import ConfigOption
from lexboot.cli.quick import start_arrow
from lexboot.errors import LexbootError

if TYPE_CHECKING:
    import pyarrow as pa

    from lexboot.lexicon.evaluate import Score
    from lexboot.lexicon.gold import Gold
    from lexboot.store.store import Store

app = typer.Typer()

Records = list[dict[str, Any]]
MapOption = Annotated[
    list[str] | None, typer.Option("--map", metavar="LABEL=CLASS", help="Score a gold label as a class; repeatable.")
]


@app.command()
def evaluate(
    gold: Annotated[
        list[str] | None, typer.Argument(help="Gold files (JSON Lines, PubTator, BIO) or brat folders.")
    ] = None,
    store: Annotated[str | None, typer.Option(help="The store: a folder or an s3a:// URI.")] = None,
    name: Annotated[
        list[str] | None, typer.Option(help="A lexicon, as NAME or NAME@VERSION. Repeat it to compare.")
    ] = None,
    size: Annotated[
        list[int] | None,
        typer.Option(min=0, help="Learned terms a class; repeatable. By default 100, 200, 500 and so on."),
    ] = None,
    mapping: MapOption = None,
    words: Annotated[
        str | None, typer.Option(help="True members, laid out like seeds: gives density per 50 ranks.")
    ] = None,
    top: Annotated[int, typer.Option(min=1, help="With --words: how far down the ranking to go.")] = 500,
    with_seeds: Annotated[bool, typer.Option("--with-seeds", help="With --words: rank the seeds too.")] = False,
    kappa: Annotated[bool, typer.Option("--kappa", help="Agreement between two sets of annotations.")] = False,
    trials: Annotated[int, typer.Option(min=1, max=10**7, help="Shuffles in a significance test.")] = 10_000,
    seed: Annotated[int, typer.Option(min=0, help="The random seed of the shuffles.")] = 0,
    as_json: Annotated[bool, typer.Option("--json", help="Print one JSON object, not tables.")] = False,
    config: ConfigOption = None,
) -> None:
    """Score lexicons against gold annotations or a word list, or two annotators against each other."""
    start_arrow()
    from lexboot.lexicon.gold import parse_mapping, read_gold, relabel
    from lexboot.lexicon.judgements import agreement, density
    from lexboot.lexicon.seed_files import read_seeds
    from lexboot.location import Location
    from lexboot.settings import Settings
    from lexboot.store.store import Store

    paths, classes = gold or [], parse_mapping(mapping or [])
    if kappa and len(paths) != 2:
        raise LexbootError("--kappa compares two sets of annotations: lexboot evaluate FIRST SECOND --kappa")
    if not (store and (paths or words)) and (words or not kappa):
        raise LexbootError("Give --store with gold files or --words, or two gold files with --kappa.")
    s3 = Settings.load(config).s3
    lexicons = _read_lexicons(Store(store, s3), name) if store else {}
    golds = [read_gold(Location.parse(path, s3)) for path in paths]
    golds = relabel(golds, classes) if golds else []

    result: dict[str, Records] = {"scores": [], "comparisons": [], "agreement": [], "density": []}
    for one in golds if lexicons else []:
        scores, comparisons = _score(lexicons, one, size, trials, seed)
        result["scores"] += scores
        result["comparisons"] += comparisons
    if kappa:
        result["agreement"] = [_record(row) for row in agreement(*golds)]
    if words:
        members: dict[str, list[str]] = {}
        for label, terms in read_seeds(Location.parse(words, s3)).items():
            members.setdefault(classes.get(label, label), []).extend(terms)
        for lexicon, rows in lexicons.items():
            bands = density(rows, members, top, with_seeds)
            result["density"] += [{"lexicon": lexicon, **_record(band)} for band in bands]
    typer.echo(json.dumps(result, indent=1) if as_json else _as_text(result))


def _read_lexicons(store: "Store", names: list[str] | None) -> dict[str, "pa.Table"]:
    from lexboot.store.lexicons import read_lexicon

    lexicons = {}
    for given in names or [""]:
        name, at, version = given.partition("@")
        if at and not version.isdecimal():
            raise LexbootError(f"--name {given}: the version after @ is a number.")
        lexicon = read_lexicon(store, name or None, int(version) if at else None)
        lexicons[given or lexicon.name] = lexicon.rows
    return lexicons


def _score(
    lexicons: dict[str, "pa.Table"], gold: "Gold", sizes: list[int] | None, trials: int, seed: int
) -> tuple[Records, Records]:
    from lexboot.lexicon import evaluate as scoring

    def which(score: "Score") -> dict[str, Any]:
        return {"lexicon": score.lexicon, "size": score.size}

    scores = scoring.evaluate(lexicons, gold, sizes)
    return [
        {"gold": gold.name, "class": score.label, **which(score), "terms": score.terms}
        | {"exact": score.exact.summary(), "token": score.token.summary()}
        for score in scores
    ], [
        {"gold": gold.name, "class": pair.first.label, "first": which(pair.first)}
        | {"second": which(pair.second), "difference": pair.difference, "p": pair.p}
        for pair in scoring.compare(scores, trials, seed)
    ]


def _record(row: Any) -> dict[str, Any]:
    fields = asdict(row)
    return {"class": fields.pop("label"), **fields}


def _as_text(result: dict[str, Records]) -> str:
    """Tables by title. A test between sizes is a column beside the later size's score."""
    tables: dict[str, Records] = {}
    tests: dict[tuple[object, ...], Records] = {}
    for pair in result["comparisons"]:
        first, second = pair["first"], pair["second"]
        if first["lexicon"] == second["lexicon"]:
            tests.setdefault((pair["gold"], pair["class"], *second.values()), []).append(pair)
    for score in result["scores"]:
        row = {"size": _size(score["size"]), "terms": score["terms"]}
        for prefix, level in (("", "exact"), ("token ", "token")):
            figures = score[level]
            row |= {f"{prefix}{k}": figures[v] for k, v in (("P", "precision"), ("R", "recall"), ("F1", "f1"))}
        ps = [t["p"] for t in tests.get((score["gold"], score["class"], score["lexicon"], score["size"]), [])]
        row |= {"p: above": _p(ps[0]) if ps else "", "p: seeds": _p(ps[-1]) if ps else ""}
        tables.setdefault(f"{score['gold']}, {score['class']}: {score['lexicon']}", []).append(row)
    for pair in result["comparisons"]:
        first, second = pair["first"]["lexicon"], pair["second"]["lexicon"]
        if first != second:
            row = {"size": _size(pair["first"]["size"]), "F1 gain": f"{pair['difference']:+.3f}"}
            title = f"{pair['gold']}, {pair['class']}: {second} over {first}"
            tables.setdefault(title, []).append(row | {"p": _p(pair["p"])})
    for row in result["agreement"]:
        tables.setdefault("Agreement", []).append(row)
    for band in result["density"]:
        row = {"ranks": f"{band['first']}-{band['last']}", "members": band["members"]}
        row |= {"density": band["density"], "so far": band["members_so_far"]}
        tables.setdefault(f"Density, {band['class']}: {band['lexicon']}", []).append(row)
    return "\n\n".join(f"{title}\n{_table(rows)}" for title, rows in tables.items()) or "No ranked terms."


def _size(size: int | None) -> str:
    return "all" if size is None else f"{size:,}" if size else "seeds"


def _p(p: float) -> str:
    return f"{p:.3f}" if p >= 0.001 else "<0.001"


def _table(rows: Records) -> str:
    def shown(value: object) -> str:
        return "-" if value is None else format(value, {float: ".3f", int: ","}.get(type(value), ""))

    lines = [list(rows[0]), *([shown(value) for value in row.values()] for row in rows)]
    widths = [max(map(len, column)) + 2 for column in zip(*lines, strict=True)]
    return "\n".join("".join(map(str.rjust, line, widths)).rstrip() for line in lines)
