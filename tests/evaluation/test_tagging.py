import json

import numpy as np
import pytest

from gensim_pu import PUModel
from gensim_pu.analysis import tune
from gensim_pu.baselines import PPMIModel
from gensim_pu.cli import main
from gensim_pu.evaluation import (
    Relatives,
    TaggedSentences,
    compare_models,
    evaluate,
    evaluate_tagging,
    read_test_set,
    tagging,
    translate_test_set,
)

pytestmark = pytest.mark.filterwarnings("ignore:a corpus of 360 tokens")

RANDOM = np.random.default_rng(0)
TAGS = ("det", "noun", "verb")
WORDS = [f"{letter}{tag}" for tag in TAGS for letter in "abcdefgh"]
SENTENCES = [[(word, word[1:]) for word in RANDOM.choice(WORDS, 6).tolist()] for _ in range(60)]
TEXT = [[word for word, _ in sentence] for sentence in SENTENCES]
TWO = ((("Cats", "NOUN"), ("run", "VERB")), (("Go", "VERB"),))
CONLLU = (
    "# sent_id = 1\n1-2\tCatsrun{}\n1\tCats\tcat\tNOUN\tn{}\n2\trun\trun\tVERB\tv{}\n\n".format(
        "\t_" * 8, "\t_" * 5, "\t_" * 5
    )
    + "1\tGo\tgo\tVERB\tv{}\n".format("\t_" * 5)
)


@pytest.fixture(scope="module")
def good(keyed):
    return keyed(WORDS, np.repeat(np.eye(3), 8, axis=0))


@pytest.fixture(scope="module")
def noise(keyed):
    return keyed(WORDS, np.random.default_rng(1).normal(size=(24, 3)))


@pytest.fixture(scope="module")
def model():
    return PUModel(TEXT, vector_size=8, subwords=True, workers=1)


def test_the_tagger_is_ridge_regression_on_embedded_tokens(model, monkeypatch):
    ridge = pytest.importorskip("sklearn.linear_model").Ridge(alpha=3, fit_intercept=False)
    monkeypatch.setattr(tagging, "_SENTENCES_AT_ONCE", 7)

    def table(part):
        rows = np.vstack([model.embed_tokens(words) for words in TEXT[part]])
        tags = [TAGS.index(tag) for sentence in SENTENCES[part] for _, tag in sentence]
        return np.column_stack([rows, np.ones(len(rows))]), tags

    (x, y), (asked, answers) = table(slice(3)), table(slice(3, None))
    expected = np.mean(ridge.fit(x, np.eye(3)[y]).predict(asked).argmax(axis=1) == answers)
    test, training = TaggedSentences(SENTENCES[3:]), TaggedSentences(SENTENCES[:3])
    result = evaluate_tagging(model, test, training=training)
    assert result.score == pytest.approx(expected) and 0.4 < expected < 1
    assert (result.n_scored, result.n_items, result.n_dropped) == (342, 342, 0)


def test_one_file_is_never_scored_on_what_was_learned(keyed):
    words = [f"w{i}" for i in range(20)]
    each_its_own = TaggedSentences([[(word, word)] * 9 for word in words])
    wv = keyed(words, np.eye(20))
    assert evaluate_tagging(wv, each_its_own, training=each_its_own).score == 1
    assert evaluate_tagging(wv, each_its_own).score == 0
    assert evaluate_tagging(wv, each_its_own, n_sentences=4, draws=1).n_scored == 16 * 9


def test_capitals_are_found_and_unseen_words_are_scored(good, model):
    capitals = TaggedSentences([[(word.title(), tag) for word, tag in s] for s in SENTENCES])
    assert evaluate_tagging(good, capitals).score == 1
    unseen = TaggedSentences([[("anoun", "noun"), ("Znoun", "noun")]], training=SENTENCES)
    plain, spelled = evaluate(good, unseen)[0], evaluate(model, unseen)[0]
    assert (plain.coverage, plain.n_scored, spelled.coverage) == (0.5, 2, 1)


def test_comparison(good, noise):
    models = {"good": good, "noise": noise, "same": noise, "ppmi": PPMIModel(TEXT)}
    with pytest.warns(UserWarning, match="needs dense vectors"):
        comparison = compare_models(models, TaggedSentences(SENTENCES), reference="noise")
    better, same = comparison.differences
    assert (better.winner, same.winner, same.interval) == ("good", None, (0, 0))
    assert comparison.scores[3].score is None


def test_tune_takes_tags_and_relatives():
    tests = [TaggedSentences(SENTENCES), Relatives([WORDS[:8], WORDS[8:16], WORDS[16:]])]
    found = tune(TEXT, test_sets=tests, grid={"vector_size": [20]}, vector_size=2, workers=1)
    assert found.trials[1].gain > 0.05


def test_what_cannot_be_scored(good, keyed):
    with pytest.raises(ValueError, match="blank line after each sentence"):
        evaluate_tagging(good, TaggedSentences(SENTENCES[:1]))
    with pytest.raises(ValueError, match="two tags"):
        evaluate_tagging(good, TaggedSentences([[("adet", "_")]] * 4))
    with pytest.raises(ValueError, match="cover 0% of its 360 items"):
        evaluate_tagging(keyed(["other"], [[1, 0]]), TaggedSentences(SENTENCES))
    with pytest.raises(TypeError, match="dense"):
        evaluate_tagging(PPMIModel(TEXT), TaggedSentences(SENTENCES))
    with pytest.raises(ValueError, match="each item must be"):
        TaggedSentences([("cats", "NOUN")])
    with pytest.raises(TypeError, match="cannot be translated"):
        translate_test_set(TaggedSentences(TWO), {})


@pytest.mark.parametrize(
    "text",
    [
        "Cats\tNOUN\nrun\tVERB\n\nGo\tVERB",
        "\ufeffword\ttag\r\nCats\tNOUN\r\nrun\tVERB\r\n\t\r\n\r\nGo\tVERB\r\n",
        "-DOCSTART- -X- O\n\nCats NOUN O\nrun VERB O\n\n# a note on this\nGo VERB O\n",
        "tag,token\nNOUN,Cats\nVERB,run\n,\nVERB,Go\n",
        "# text = Cats run\n1\tCats\tNOUN\n2\trun\tVERB\n\n1\tGo\tVERB\n",
        CONLLU,
    ],
)
def test_layouts(write, text):
    assert read_test_set(write(text), task="tagging").items == TWO


def test_conllu_is_known_by_its_name_and_has_named_columns(write):
    path = write(CONLLU, "treebank.conllu")
    assert read_test_set(path).items == TWO
    assert read_test_set(path, columns=["lemma", 5]).items[1] == (("go", "v"),)
    with pytest.raises(ValueError, match="cannot find the columns"):
        read_test_set(path, columns=["form", "pos"])


def test_punctuation_is_read_and_saved(write, tmp_path):
    marks = ["#", '"', ",", "=", "-", "'", "New York"]
    tagged = read_test_set(write("".join(f"{mark}\tX\n" for mark in marks)), task="tagging")
    assert tagged.words == marks
    tagged.save(tmp_path / "saved.tsv")
    assert read_test_set(tmp_path / "saved.tsv").items == tagged.items


def test_bad_files(write):
    with pytest.raises(ValueError, match="line 3: 'fast' is not a word and its tag"):
        read_test_set(write("Cats\tNOUN\nrun\tVERB\nfast\n"), task="tagging")
    with pytest.raises(ValueError, match="no rows"):
        read_test_set(write("# task: tagging\n\n"))
    with pytest.raises(ValueError, match="60 tags for 1 distinct words: give columns="):
        read_test_set(write("".join(f"X\tw{i}\n" for i in range(60))), task="tagging")
    with pytest.raises(ValueError, match="training= is for tagged sentences"):
        read_test_set(write("cat dog 7\n"), training="other.tsv")


def test_an_unnamed_tagged_file_is_refused(write):
    text = "\n".join("".join(f"{word}\t{tag}\n" for word, tag in s) for s in SENTENCES)
    with pytest.raises(ValueError, match="task='tagging'"):
        read_test_set(write(text))


def test_the_command_takes_a_kind_for_each_file(good, write, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    good.save("good.kv")
    TaggedSentences(SENTENCES).save("train.tsv")
    write("Adet det\nbnoun noun\n", "test.txt")
    write("adet bdet\nanoun cnoun\n", "alike.txt")
    command = "evaluate good.kv alike.txt test.txt --json --details --training train.tsv"
    with pytest.raises(SystemExit, match="0"):
        main(f"{command} --task relatives --task tagging".split())
    found = [(row["task"], row["score"]) for row in json.loads(capsys.readouterr().out)]
    assert found == [("relatives", 1), ("tagging", 1)]


@pytest.mark.parametrize(
    "text",
    [
        "Cats/NOUN run/VERB\nGo/VERB\n",
        "Cats\\NOUN run\\VERB\nGo\\VERB\n",
        "# My sentences\nCats_NOUN run_VERB\n\nGo_VERB\n",
        "sentence,word,tag\n1,Cats,NOUN\n1,run,VERB\n2,Go,VERB\n",
        "word;tag;sent_id\nCats;NOUN;a\nrun;VERB;a\nGo;VERB;b\n",
        "Sentence #,Word,POS\nSentence: 1,Cats,NOUN\n,run,VERB\nSentence: 2,Go,VERB\n",
        "frase,palabra,etiqueta\n1,Cats,NOUN\n1,run,VERB\n2,Go,VERB\n",
        "1,Cats,NOUN\n1,run,VERB\n2,Go,VERB\n",
        "1\tCats\tNOUN\n2\trun\tVERB\n1\tGo\tVERB\n",
        "1,1,Cats,NOUN\n1,2,run,VERB\n2,1,Go,VERB\n",
    ],
)
def test_sentences_on_one_line_or_with_ids(write, text):
    assert read_test_set(write(text), task="tagging").items == TWO


@pytest.mark.parametrize(
    "text",
    [
        "The/DET war/NOUN is/VERB over/ADV\nA/DET peace/NOUN has/VERB come/VERB\n",
        "sentence,word,tag\n1,Cats,NOUN\n1,run,VERB\n2,Go,VERB\n",
        "id,word,tag\n1,Cats,NOUN\n1,run,VERB\n2,Go,VERB\n",
        "1\tCats\tNOUN\n2\trun\tVERB\n1\tGo\tVERB\n",
        "1 The/DET war/NOUN is/VERB over/ADV\n2 A/DET peace/NOUN has/VERB come/VERB\n",
        "The_DET war_NOUN is_VERB over_ADV\n",
        "word,label,sentence\nCats,NOUN,1\nrun,VERB,1\nGo,VERB,2\n",
        "1,Cats,NOUN\n1,run,VERB\n2,Go,VERB\n",
    ],
)
def test_tagged_sentences_are_not_taken_for_another_kind(write, text):
    with pytest.raises(ValueError, match="task='tagging'"):
        read_test_set(write(text))


def test_phrases_are_not_taken_for_tagged_words(write):
    items = read_test_set(write(": teams\nNew_York Red_Bulls San_Jose Earth_Quakes\n")).items
    assert items == (("New_York", "Red_Bulls", "San_Jose", "Earth_Quakes", "teams"),)


def test_a_word_may_hold_a_slash_but_must_have_a_tag(write):
    items = read_test_set(write("1/2/NUM //PUNCT\n"), task="tagging").items
    assert items == ((("1/2", "NUM"), ("/", "PUNCT")),)
    with pytest.raises(ValueError, match="line 2.*without a tag"):
        read_test_set(write("a/X b/Y c/Z\nd/X e\n"), task="tagging")
