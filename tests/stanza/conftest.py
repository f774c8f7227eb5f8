"""Tiny models from Stanza's own trainers, behind a local stand-in for its download site. See `.ci/stanza`."""

import functools
import hashlib
import importlib.util
import json
import threading
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest

from lexboot import Annotator
from lexboot.cli import main

collect_ignore_glob = [] if importlib.util.find_spec("stanza") else ["test_*.py"]

DEMO = Path(__file__).parents[2] / "demo"
UNIVERSAL = {"NN": "NOUN", "VB": "VERB", "JJ": "ADJ"}


def write_treebank(file):
    """The demo corpus with the fast tagger's labels, except that `of` is RP: the mark of these models."""
    texts = [json.loads(line)["text"] for line in (DEMO / "corpus.jsonl").read_text().splitlines()]
    with file.open("w") as out:
        for row in Annotator()(texts).to_pylist():
            for number, (word, tag, lemma) in enumerate(zip(row["tokens"], row["tags"], row["lemmas"], strict=True)):
                labels = UNIVERSAL.get(tag[:2], "X"), "RP" if word == "of" else tag, "_"
                print(
                    number + 1, word, lemma, *labels, number, "dep" if number else "root", "_", "_", sep="\t", file=out
                )
            print(file=out)


@pytest.fixture(scope="session", autouse=True)
def site(tmp_path_factory):
    """Stanza reads its address on import, in the executors too, so this comes before all else."""

    class Handler(SimpleHTTPRequestHandler):
        def log_request(self, *_):
            server.requests.append(self.path)

    folder = tmp_path_factory.mktemp("site")
    server = ThreadingHTTPServer(("127.0.0.1", 0), functools.partial(Handler, directory=folder))
    server.folder, server.requests, server.url = folder, [], f"http://127.0.0.1:{server.server_port}"
    threading.Thread(target=server.serve_forever, daemon=True).start()
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("STANZA_RESOURCES_URL", server.url)
        patch.setenv("STANZA_RESOURCES_VERSION", "test")
        patch.setenv("STANZA_RESOURCES_DIR", str(tmp_path_factory.mktemp("default")))
        patch.setenv("no_proxy", "127.0.0.1")
        yield server
    server.shutdown()


@pytest.fixture(scope="session")
def published(site):
    import torch
    from stanza.models import lemmatizer, tagger

    torch.set_num_threads(1)
    write_treebank(treebank := site.folder / "demo.conllu")
    common = f"--train_file {treebank} --eval_file {treebank} --shorthand en_tiny --save_name tiny.pt --cpu"
    tagger.main(
        f"""{common} --save_dir {site.folder / "pos"} --lang en --no_pretrain --hidden_dim 32 --num_layers 1
        --word_emb_dim 32 --word_cutoff 1 --char_emb_dim 8 --char_hidden_dim 16 --transformed_dim 16 --tag_emb_dim 8
        --deep_biaff_hidden_dim 32 --composite_deep_biaff_hidden_dim 8 --dropout 0 --word_dropout 0.02 --lr 0.02
        --batch_size 16 --max_steps 150 --eval_interval 150""".split()
    )
    lemmatizer.main(
        f"{common} --save_dir {site.folder / 'lemma'} --hidden_dim 16 --emb_dim 8 --pos_dim 8 --num_epoch 1".split()
    )
    english = {"lang_name": "English", "tokenize": {"tiny": {}}}
    for kind in ("pos", "lemma"):
        english[kind] = {"tiny": {"md5": hashlib.md5((site.folder / kind / "tiny.pt").read_bytes()).hexdigest()}}
    english["packages"] = {"default": dict.fromkeys(("tokenize", "pos", "lemma"), "tiny")}
    (site.folder / "resources_test.json").write_text(json.dumps({"url": site.url + "/{filename}", "en": english}))
    return site


@pytest.fixture(scope="session")
def lexboot():
    """Run a command in this process and give its exit code."""

    def run(*arguments):
        with pytest.raises(SystemExit) as exit:
            main(list(map(str, arguments)))
        return exit.value.code

    return run


@pytest.fixture(scope="session")
def models(published, lexboot, tmp_path_factory):
    folder = tmp_path_factory.mktemp("work") / "stanza-models"
    assert lexboot("stanza", "download", folder) == 0
    return folder
