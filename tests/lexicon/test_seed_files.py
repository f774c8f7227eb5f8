import pytest

from lexboot.errors import LexbootError
from lexboot.lexicon.seed_files import read_seeds, write_seeds
from lexboot.location import Location

TERMS = ["1,3-dioxolane", "-CH3", "sodium chloride", "Sjögren's dye"]


def seeds_of(folder, name, content, encoding="utf-8"):
    (folder / name).write_bytes(content.encode(encoding))
    return read_seeds(Location.parse(folder / name))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize(
    "content",
    [
        "1,3-dioxolane\r-CH3\rsodium chloride\rSjögren's dye\r-CH3",
        "Term\r\n1,3-dioxolane\r\n\r\n -CH3\t\r\nsodium\u00a0 chloride\r\nSjögren's dye",
        "#\nSubstance seeds\n---\n1. 1,3-dioxolane # a solvent\n- -CH3\n•\tsodium chloride\n* Sjögren's dye",
        '"1,3-dioxolane",\n\'-CH3\',\n“sodium chloride”;\n"Sjögren\'s dye"',
        "Class\tTerm\n" + "".join(f"Substance\t{term}\n" for term in TERMS),
    ],
)
def test_lists_as_people_save_them(tmp_path, content, encoding):
    assert seeds_of(tmp_path, "Substance.txt", content, encoding) == {"substance": TERMS}


def test_terms_that_look_like_something_else(tmp_path):
    terms = ["poppy seed", "plant", "red #40", "cis,trans-muconate", "1, 4-dioxane", "(R)-limonene"]
    content = "\n".join([*terms, '"leukemia, acute"'])
    assert seeds_of(tmp_path, "plant.txt", content) == {"plant": [*terms, "leukemia, acute"]}


def test_a_table(tmp_path):
    content = "My seeds\n\nTerm;note;CLASS\n1,3-dioxolane;;Substance\n;;\nasthma;a, b;disease\n"
    assert seeds_of(tmp_path, "a.csv", content) == {"substance": ["1,3-dioxolane"], "disease": ["asthma"]}


def test_a_folder(tmp_path, caplog):
    for name in (".DS_Store", "._disease.txt", "~$more.xlsx", "disease.txt~", "README.md", "paper.pdf"):
        (tmp_path / name).write_bytes(b"\0junk")
    (tmp_path / "disease.txt").write_text("asthma")
    (tmp_path / "more.csv").write_text("class,term\nDisease,gout\ndisease,asthma")
    assert read_seeds(Location.parse(tmp_path)) == {"disease": ["asthma", "gout"]}
    assert "paper.pdf is skipped" in caplog.text


@pytest.mark.parametrize("name", ["substance.txt", "substance.csv", "substance.xlsx"])
def test_written_seeds_read_back(tmp_path, name):
    write_seeds(Location.parse(tmp_path / name), TERMS, "a test")
    assert read_seeds(Location.parse(tmp_path)) == {"substance": TERMS}


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.txt", "# none yet", "no seed terms"),
        ("a.txt", "ethanol, acetone", "line 1.*several terms"),
        ("a.txt", "ethanol,acetone,benzene", "several terms"),
        ("a.txt", '"ethanol", "acetone"', "several terms"),
        ("a.txt", "gout\nasthma\t12", "line 2.*columns"),
        ("a.txt", "a" * 501, "over 500"),
        ("a.docx", "PK\0", "not plain text"),
        ("a.csv", "class,term\ns,1,3-dioxolane", "line 2.*quotes"),
        ("a.csv", "class,term,note\ns,1,3-dioxolane", "line 2.*quotes"),
        ("a.csv", "class,term\n,gout", "class is empty"),
        ("a.csv", "s,ethanol", "no header"),
    ],
)
def test_refusals(tmp_path, name, content, message):
    with pytest.raises(LexbootError, match=f"{name}.*{message}"):
        seeds_of(tmp_path, name, content)


def test_nothing_there(tmp_path):
    with pytest.raises(LexbootError, match="no seed files"):
        read_seeds(Location.parse(tmp_path))
    with pytest.raises(LexbootError, match="does not exist"):
        read_seeds(Location.parse(tmp_path / "a.txt"))
