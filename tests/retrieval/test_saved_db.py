import os
import pickle
import shutil
from pathlib import Path

import numpy as np
import pytest

import claude_evals as ce
from claude_evals.core.sqlite import cache_folder
from tests.support.embedding import EXAMPLES, hosted, length
from tests.support.paths import FORMATS


def test_a_saved_database_knows_its_embedder_and_its_data(server):
    hosted(server).load_data(EXAMPLES).save_db("db.npz")
    assert ce.VectorDB().load_db("db.npz", data=EXAMPLES).embedder.name == "voyage-4"
    with pytest.raises(ce.EvalError, match="made with the embedder 'voyage-4'"):
        ce.VectorDB("voyage-2").load_db("db.npz")
    with pytest.raises(ce.EvalError, match="data has changed"):
        ce.VectorDB().load_db("db.npz", data=EXAMPLES[:1])
    ce.VectorDB(lambda texts: length(texts)).load_data(EXAMPLES).save_db("db.npz")
    with pytest.raises(ce.EvalError, match="other vectors"):
        ce.VectorDB(lambda texts: [[1, len(text)] for text in texts]).load_db("db.npz")


def test_format_1_of_the_database_and_of_the_embedding_cache_opens():
    def never(texts):
        raise AssertionError(texts)

    loaded = ce.VectorDB(never, name="length").load_db(FORMATS / "vector_db-1.npz")
    assert loaded.rows == EXAMPLES and loaded.search("refund", 1)[0]["metadata"] == EXAMPLES[1]
    cache_folder().mkdir(exist_ok=True)
    shutil.copy(FORMATS / "embeddings-1.sqlite", cache_folder() / "embeddings.sqlite")
    assert ce.VectorDB(never, name="length").load_data(EXAMPLES).search("refund") == loaded.search("refund")


def test_a_pickle_runs_no_code_and_damage_gets_a_message():
    class Payload:
        def __reduce__(self):
            return os.mkdir, ("made",)

    Path("bad.pkl").write_bytes(pickle.dumps({"metadata": Payload()}))
    Path("cut.npz").write_bytes((FORMATS / "vector_db-1.npz").read_bytes()[:300])
    np.savez("newer.npz", header=np.frombuffer(b'{"version": 2}', np.uint8))
    for name, message in {"bad.pkl": "plain data", "cut.npz": "damaged", "newer.npz": "newer"}.items():
        with pytest.raises(ce.EvalError, match=message):
            ce.VectorDB().load_db(name)
    assert not Path("made").exists()
