"""PUModel among gensim's other classes and Python's ways of sharing work, on real text."""

import multiprocessing
import subprocess
import sys
from pathlib import Path

import joblib
import numpy as np
import pytest
from gensim.corpora import Dictionary, WikiCorpus
from gensim.models import KeyedVectors
from gensim.models.doc2vec import TaggedLineDocument
from gensim.test.utils import datapath
from gensim.utils import SaveLoad

from gensim_pu import PUModel

# WikiCorpus forks, and so does one test.
pytestmark = pytest.mark.filterwarnings("ignore:This process .* is multi-threaded")

OPTIONS = {"vector_size": 8, "min_count": 3, "epochs": 2, "workers": 2}


@pytest.fixture(scope="module")
def news():
    lines = Path(datapath("lee_background.cor")).read_text("utf-8").splitlines()
    return [line.lower().split() for line in lines[:40]]


@pytest.fixture
def model(news):
    return PUModel(news, **OPTIONS)


def assert_same(vectors, expected):
    assert vectors.index_to_key == expected.index_to_key
    np.testing.assert_array_equal(vectors.vectors, expected.vectors)


def test_a_wikipedia_dump_gives_its_texts():
    dump = datapath("bgwiki-latest-pages-articles-shortened.xml.bz2")
    wiki = WikiCorpus(dump, dictionary={}, processes=1)
    assert_same(PUModel(wiki, **OPTIONS).wv, PUModel(list(wiki.get_texts()), **OPTIONS).wv)


def test_doc2vecs_reader(news, model, tmp_path):
    path = tmp_path / "news.txt"
    path.write_text("\n".join(map(" ".join, news)), "utf-8")
    assert_same(PUModel(TaggedLineDocument(str(path)), **OPTIONS).wv, model.wv)


def test_a_dictionary_that_was_reloaded_and_patched(news, model, tmp_path):
    path = str(tmp_path / "dictionary.txt")
    Dictionary(news).save_as_text(path)
    dictionary = Dictionary.load_from_text(path)
    dictionary.patch_with_special_tokens({"<pad>": 0, "<end>": 1})
    ids = [dictionary.doc2idx(sentence) for sentence in news]
    assert_same(PUModel(ids, dictionary=dictionary, **OPTIONS).wv, model.wv)


def test_vectors_load_where_this_package_is_absent(model, tmp_path):
    model.wv.save(str(tmp_path / "words"))
    model.cv.save(str(tmp_path / "contexts"))
    script = (
        "import sys; sys.modules['gensim_pu'] = None\n"
        "from gensim.models import KeyedVectors\n"
        "print(*(len(KeyedVectors.load(name)) for name in ('words', 'contexts')))"
    )
    output = subprocess.check_output([sys.executable, "-c", script], cwd=tmp_path, text=True)
    assert output.split() == [str(len(model.wv))] * 2


def test_gensims_own_saves_bring_back_no_old_vectors(model, tmp_path):
    path = str(tmp_path / "vectors")
    model.wv.save(path, sep_limit=1)
    before = model.wv.vectors.copy()
    model.train()
    model.wv.save(path)
    assert not np.array_equal(model.wv.vectors, before)
    assert_same(KeyedVectors.load(path), model.wv)


def test_a_model_inside_another_saved_object(model, tmp_path):
    holder = SaveLoad()
    holder.model = model
    holder.save(str(tmp_path / "holder"), sep_limit=1)
    assert_same(SaveLoad.load(str(tmp_path / "holder"), mmap="r").model.wv, model.wv)


def test_joblib_files(model, tmp_path):
    joblib.dump(model, tmp_path / "model.joblib")
    assert_same(joblib.load(tmp_path / "model.joblib", mmap_mode="r").wv, model.wv)


@pytest.mark.skipif(sys.platform != "linux", reason="fork is only safe on Linux")
def test_a_child_forked_after_training_can_train(news, model):
    with multiprocessing.get_context("fork").Pool(1) as pool:
        from_child = pool.apply_async(PUModel, (news,), OPTIONS).get(timeout=120)
    assert_same(from_child.wv, model.wv)
