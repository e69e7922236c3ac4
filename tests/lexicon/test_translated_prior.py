import json

import numpy as np
import pytest
from click.testing import CliRunner

from gensim_pu import Lexicon, PUModel
from gensim_pu.cli import cli
from gensim_pu.lexicon import glosses_of

SMALL = {"vector_size": 24, "epochs": 3, "workers": 1, "min_count": 2}


@pytest.fixture(scope="module")
def corpus(meanings):
    """Half of a sentence's words keep to one topic."""
    random, topics = np.random.default_rng(2), np.reshape(meanings, (8, -1))
    texts = ([*random.choice(topics[at % 8], 5), *random.choice(meanings, 5)] for at in range(800))
    return [[f"s{meaning}" for meaning in random.permutation(text)] for text in texts]


@pytest.fixture(scope="module")
def model(corpus, lexicon, english):
    return PUModel(corpus, prior=lexicon.translate(english), **SMALL)


def purity(wv, words):
    """The share of the words' ten neighbours that are of their topic."""
    return np.mean([other[1] == word[1] for word in words for other, _ in wv.most_similar(word)])


def test_a_translation_helps_and_a_shuffled_one_does_no_harm(corpus, model, english, meanings):
    alone, words = PUModel(corpus, **SMALL).wv, model.wv.index_to_key
    assert words == alone.index_to_key
    assert purity(model.wv, words) > max(0.95, purity(alone, words) + 0.05)
    wrong = np.random.default_rng(0).permutation(english.index_to_key).tolist()
    shuffled = Lexicon.from_dictionary({f"s{m}": e for m, e in zip(meanings, wrong, strict=True)})
    misled = PUModel(corpus, prior=shuffled.translate(english), **SMALL)
    assert misled.prior_strength < 0.1 and purity(misled.wv, words) > purity(alone, words) - 0.03


def test_a_word_is_the_mean_of_its_translations_and_leans_by_the_evidence(
    corpus, english, meanings
):
    counts = {f"s{meaning}": {f"e{meaning}": 20.0} for meaning in meanings}
    counts |= {"sa1": {"eh1": 0.1}, "sa2": {"eh2": 20.0}, "sa3": {"ea3": 3.0, "eb3 eb4": 4.0}}
    prior = Lexicon._of(counts).translate(english)
    mean = 3 * Lexicon._of(counts | {"sa3": {"ea3": 1}}).translate(english)["sa3"]
    mean += 2 * (prior["sb3"] + prior["sb4"])
    assert prior["sa3"] == pytest.approx(mean / np.linalg.norm(mean), abs=1e-5)
    assert prior.get_vecattr("sa3", "translation_evidence") == pytest.approx(5)
    wv = PUModel(corpus, prior=prior, **SMALL).wv
    assert wv.similarity("sa1", "sh5") < wv.similarity("sa1", "sa5")
    assert wv.similarity("sa2", "sh5") > wv.similarity("sa1", "sh5") + 0.2


def test_words_without_a_translation_lean_on_spelling_and_usage(corpus, english, meanings):
    stems = {"kupanda": "ea1", "kuimba": "eh1"}
    entries = {f"s{meaning}": f"e{meaning}" for meaning in meanings if meaning[1:] != "7"}
    prior = Lexicon.from_dictionary(entries | stems).translate(english)
    text = [[{"sc7": "xyz"}.get(word, word) for word in words] for words in corpus]
    text += [["sd1", "alipanda", "se1"], ["sd1", "aliimba", "se1"]] * 2
    wv = PUModel(text, prior=prior, prior_strength=1, **SMALL).wv
    assert wv.most_similar("xyz")[0][0][1] == "c"
    assert wv.similarity("alipanda", "sa1") > wv.similarity("aliimba", "sa1") + 0.05
    assert wv.similarity("aliimba", "sh1") > wv.similarity("alipanda", "sh1") + 0.05


def test_the_lexicon_s_other_words_are_added_only_on_request(corpus, lexicon, english):
    prior = (lexicon + Lexicon.from_dictionary({"sbx": "eb1; eb2", "scx": "ec1"})).translate(
        english
    )
    wv = PUModel(corpus, prior=prior, prior_limit=1, subwords=True, **SMALL).wv
    assert wv.index_to_key[-1] == "sbx" and "scx" not in wv.key_to_index
    assert wv.most_similar("sbx")[0][0][1] == "b"


def test_it_saves_loads_and_updates(corpus, model, lexicon, english, tmp_path):
    more = lexicon + Lexicon.from_dictionary({"novel": "eh1; eh2; eh3"})
    more.translate(english).save(str(tmp_path / "prior.kv"))
    from_file = PUModel(corpus, prior=tmp_path / "prior.kv", **SMALL)
    np.testing.assert_allclose(
        from_file.wv.similarity("sa1", "sb1"), model.wv.similarity("sa1", "sb1"), atol=0.02
    )
    assert "translated" in from_file.prior
    model.save(tmp_path / "m")
    loaded, with_prior = PUModel.load(tmp_path / "m"), PUModel.load(tmp_path / "m")
    np.testing.assert_array_equal(loaded.wv.vectors, model.wv.vectors)
    with_prior.prior = tmp_path / "prior.kv"
    for each in (loaded, with_prior):
        assert each.update([["sa1", "novel", "sb1"]] * 3).new_words == ["novel"]
    assert with_prior.wv.similarity("novel", "sh1") > loaded.wv.similarity("novel", "sh1") + 0.2


def test_an_encoder_gets_each_phrase_whole(english):
    class Encoder:
        seen, similarity = [], np.dot

        def encode(self, texts, **_):
            self.seen += texts
            return english.vectors[[7 * len(text) for text in texts]]

    prior = Lexicon.from_dictionary({"soma": "to read; study", "maji": "tea"}).translate(Encoder())
    assert Encoder.seen[1:] == ["to read", "study", "tea"] and prior.vectors.shape == (2, 16)


def test_a_gloss_that_the_prior_lacks_is_the_mean_of_its_words(english):
    prior = Lexicon.from_dictionary({"a": "to ea1", "b": "Ea1!", "c": "eb1 ec1"}).translate(english)
    assert prior.similarity("a", "b") == pytest.approx(1)
    assert prior.similarity("a", "c") < 0.9


def test_a_lexicon_without_marks_serves_a_corpus_with_them(corpus, model, lexicon, english):
    marked = [[word.replace("s", "ṣ") for word in words] for words in corpus]
    wv = PUModel(marked, prior=lexicon.translate(english), **SMALL).wv
    assert wv.similarity("ṣa1", "ṣa2") == pytest.approx(model.wv.similarity("sa1", "sa2"), abs=0.05)


def test_a_vector_that_is_added_to_the_prior_counts(corpus, lexicon, english):
    prior = lexicon.translate(english)
    prior.add_vectors(["novel"], [prior["sh1"]])
    wv = PUModel(corpus, prior=prior, prior_limit=1, **SMALL).wv
    assert wv.most_similar("novel")[0][0][1] == "h"


def test_a_prior_of_the_wrong_language_is_explained(corpus, lexicon, english, model):
    with pytest.raises(ValueError, match="only 2 of the corpus's.*Use a larger lexicon"):
        PUModel(
            corpus, prior=Lexicon.from_dictionary({"sa1": "ea1", "sb1": "eb1"}).translate(english)
        )
    with pytest.raises(ValueError, match="too few of the lexicon's translations"):
        lexicon.translate(model)
    with pytest.raises(TypeError, match=r"lexicon\.translate"):
        PUModel(corpus, prior=lexicon)


def test_the_command_line_goes_from_a_table_to_glossed_neighbours(
    pairs, corpus, lexicon, english, model, write
):
    def run(line, status=0):
        result = CliRunner().invoke(cli, line.split(), catch_exceptions=False)
        assert result.exit_code == status, result.output
        return result.output

    write("pairs.csv", ["sw,en", *map(",".join, pairs)])
    write("corpus.txt", map(" ".join, corpus))
    english.save("en.kv")
    assert "--other-column" in run("lexicon pairs.csv pairs.csv --column sw -o w.tsv", 2)
    assert "200 words" in run("lexicon pairs.csv pairs.csv --column sw --other-column en -o w.tsv")
    assert Lexicon.load("w.tsv") == lexicon
    train = "train corpus.txt --vector-size 24 --epochs 3 --min-count 2 -o m --lexicon w.tsv"
    assert "--prior" in run(train, 2)
    run(f"{train} --prior en.kv")
    np.testing.assert_array_equal(PUModel.load("m").wv.vectors, model.wv.vectors)
    rows = json.loads(run("similar m sa1 --lexicon w.tsv --json"))
    assert [row["gloss"] for row in rows] == ["e" + row["word"][1:] for row in rows]
    assert run("similar m sa1 --lexicon w.tsv").startswith("sa1: ea1\n")
    write("more.txt", map(" ".join, corpus[::2]))
    run("update m more.txt --prior en.kv --lexicon w.tsv -o m2")
    assert "translated" in PUModel.load("m2").prior


def test_headwords_keep_their_signs_until_they_meet_a_vocabulary(tmp_path):
    entries = {"apa'": "because", "apa": "what", "=ka": "too", "ka": "fish", "-soma": "read"}
    Lexicon.from_dictionary(entries | {"Xam-xam": "knowledge"}).save(tmp_path / "words.tsv")
    lexicon = Lexicon.load(tmp_path / "words.tsv")
    for word, gloss in [*entries.items(), ("soma", "read"), ("xam xam", "knowledge")]:
        assert [row.translation for row in lexicon.translations(word)] == [gloss]
    words = ["apa'", "apa", "ka", "soma", "xam_xam", "ka'"]
    assert glosses_of(lexicon, words) == ["because", "what", "fish", "read", "knowledge", ""]
    # Only a corpus that drops the sign has "apa" for this word.
    lexicon = Lexicon.from_dictionary({"apa'": "because", "ku": "we"})
    assert glosses_of(lexicon, ["apa", "ku"]) == ["because", "we"]
    assert glosses_of(lexicon, ["apa", "ku", "ka'"]) == ["", "we", ""]
