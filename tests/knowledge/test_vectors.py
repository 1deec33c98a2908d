import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from knowledge.models.embedder import Embedder
from knowledge.vectors import VectorIndex, text_key
from nexus.errors import BadInput, Conflict
from nexus.models.download import model_folder
from nexus.settings import Settings

E5 = "intfloat/e5-small-v2"
TEXTS = ["Brass padlock", "CABLE SWA 16MM X 4C", "A long clause about earthing. " * 200, ""]


def nearest(index, text):
    return next(iter(index.nearest(index.embedder.queries([text]), 1)[0]))


def test_a_vector_is_of_unit_length_and_does_not_depend_on_its_batch():
    embedder = Embedder(Settings())

    together = embedder.documents(TEXTS)

    assert together.dtype == np.float32
    assert np.allclose(np.linalg.norm(together, axis=1), 1)
    assert np.array_equal(together, np.vstack([embedder.documents([text]) for text in TEXTS]))
    assert embedder.queries([]).shape == (0, 384)


def test_a_models_own_pooling_prompts_and_length_are_respected(tmp_path, capfd):
    from sentence_transformers import SentenceTransformer

    model = SentenceTransformer(
        str(model_folder(Settings().embedding_model)), prompts={"query": "Find this for me: ", "document": ""}
    )
    model.max_seq_length = 16
    model[1].pooling_mode, model[1].include_prompt = "max", False
    model.save(str(tmp_path / "model"), create_model_card=False)
    capfd.readouterr()
    embedder = Embedder(Settings(embedding_model=str(tmp_path / "model"), model_cache=tmp_path / "cache"))

    assert (embedder.queries(TEXTS[:3]) * model.encode_query(TEXTS[:3])).sum(axis=1).min() > 0.97
    assert (embedder.documents(TEXTS[:3]) * model.encode_document(TEXTS[:3])).sum(axis=1).min() > 0.97
    assert embedder.room_tokens == 14
    assert capfd.readouterr().out == ""


def test_a_damaged_model_is_refused_and_leaves_no_export(tmp_path):
    (tmp_path / "model.safetensors").write_bytes(b"nonsense")
    embedder = Embedder(Settings(embedding_model=str(tmp_path), model_cache=tmp_path / "cache"))

    with pytest.raises(BadInput, match="NEXUS_EMBEDDING_MODEL"):
        embedder.queries(["padlock"])
    assert not [path for path in (tmp_path / "cache/embedding").iterdir() if path.is_dir()]


def test_a_changed_model_is_noticed_and_the_old_index_answers_until_the_new_one_is_whole(office):
    def interrupt(*_):
        raise KeyboardInterrupt

    path = office.write("acme.csv", ["A1,Brass padlock,10", "A2,Step ladder,10"])
    office.load(path)
    office.use(embedding_model=E5)
    with pytest.raises(Conflict, match=r"another embedding model.*nexus ingest catalogue"):
        office.codes("lock")

    with pytest.raises(KeyboardInterrupt):
        office.load(path, record=interrupt)
    office.use()
    assert office.codes("lock")[0] == "A1"

    office.use(embedding_model=E5)
    office.load()
    assert office.codes("lock")[0] == "A1"


@pytest.mark.parametrize(
    "lose", [shutil.rmtree, lambda folder: next(folder.rglob("*.sqlite3")).write_text("?" * 999)]
)
def test_a_lost_index_is_a_clear_error_and_an_ingest_restores_it(office, lose):
    office.ingest("acme.csv", ["A1,Brass padlock,10"])
    folder = office.workspace.home / "index/firm/catalogue"
    lose(folder)

    for _ in range(2):
        with pytest.raises(Conflict, match="nexus ingest catalogue"):
            office.codes("lock")
    shutil.rmtree(folder)
    assert office.load().embedded == 1
    assert office.codes("lock") == ["A1"]


def test_dropped_vectors_are_gone_and_can_come_back(office):
    index = VectorIndex(office.workspace, "firm", "manuals")
    index.add(["padlock", "ladder"])

    index.keep(["padlock"])
    assert nearest(index, "ladder") == text_key("padlock")
    assert index.add(["padlock", "ladder"]) == ["ladder"]
    assert nearest(index, "ladder") == text_key("ladder")


def test_threads_and_another_process_see_each_others_writes(office):
    script = """
import sys
from knowledge.vectors import VectorIndex
from nexus.settings import Settings
from nexus.store.workspace import Workspace
index = VectorIndex(Workspace.open(Settings(home=sys.argv[1])), "firm", "manuals")
index.add(["the other process's note 0"])
print("begun", flush=True)
for number in range(1, 10):
    index.add([f"the other process's note {number}"])
"""
    index = VectorIndex(office.workspace, "firm", "manuals")
    ours = [f"a thread's memo {number}" for number in range(12)]
    theirs = [f"the other process's note {number}" for number in range(10)]

    def add_and_find(text):
        index.add([text])
        return nearest(index, text)

    add_and_find(ours[0])
    command = [sys.executable, "-c", script, office.workspace.home]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as other, ThreadPoolExecutor(4) as pool:
        other.stdout.readline()
        assert list(pool.map(add_and_find, ours)) == list(map(text_key, ours))

    assert other.returncode == 0
    assert [nearest(index, text) for text in ours + theirs] == list(map(text_key, ours + theirs))


def test_a_writer_killed_halfway_leaves_the_index_as_it_was(office):
    script = """
import os, pathlib, signal, sys
from knowledge.chroma import ChromaFolder
with ChromaFolder(pathlib.Path(sys.argv[1]), "firm", "manuals").writing(sys.argv[2]) as collection:
    collection.delete(ids=collection.get()["ids"])
    os.kill(os.getpid(), signal.SIGKILL)
"""
    index = VectorIndex(office.workspace, "firm", "manuals")
    index.add(["padlock", "ladder"])

    killed = subprocess.run([sys.executable, "-c", script, office.workspace.home, index.embedder.fingerprint])

    assert killed.returncode == -9
    assert nearest(index, "ladder") == text_key("ladder")
    assert index.add(["ladder", "hammer"]) == ["hammer"]
