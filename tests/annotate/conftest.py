import pytest

from lexboot import Annotator
from lexboot.annotate.terms import spell
from lexboot.cli import main


@pytest.fixture(scope="session")
def annotator():
    return Annotator()


@pytest.fixture(scope="session")
def terms_in(annotator):
    def find(text):
        tokens = annotator.tokens([text])
        return spell(tokens, *tokens.phrases())[0].to_pylist()

    return find


@pytest.fixture
def lexboot(capsys):
    """Run a command in this process: its exit code, output and errors."""

    def run(*arguments):
        with pytest.raises(SystemExit) as exit:
            main(list(map(str, arguments)))
        return exit.value.code, *capsys.readouterr()

    return run
