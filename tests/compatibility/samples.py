"""A synthetic text, and one of each result that reaches users, made through public names only.

The answers in format_1 were recorded for this very text, so `sentences` must not change.
"""

import random
import warnings

from gensim_pu import PUModel, analysis, evaluation, experiments

SMALL = {"vector_size": 4, "epochs": 3, "workers": 1}


def sentences(n=640, seed=0):
    """Each keeps to one of four topics, whose words are a0..a5, b0..b5 and so on."""
    draw = random.Random(seed).random  # The one stream that Python promises never to change.
    return [[f"{'abcd'[i % 4]}{int(6 * draw() ** 1.5)}" for _ in range(8)] for i in range(n)]


def texts():
    """The same as raw text, with capitals and a phrase."""
    lines = [" ".join(sentence).capitalize() for sentence in sentences()]
    return [f"{line} New York" if i % 12 == 0 else line for i, line in enumerate(lines)]


def results(folder):
    corpus = sentences()
    model, other = PUModel(corpus, **SMALL), PUModel(corpus, seed=2, window=2, **SMALL)
    refits = analysis.resample(model, n_resamples=2, workers=1)
    pairs = evaluation.WordPairs(
        [(f"a{i}", f"{topic}5", i + 5 * (topic == "a")) for topic in "ab" for i in range(5)],
        "pairs",
    )
    analogies = evaluation.Analogies(
        [
            (f"a{i}", f"b{i}", "a5", "b5", name)
            for i, name in enumerate(["places", "places", "gram1", "gram1"])
        ],
        "analogies",
    )
    categories = evaluation.Categories([(t, f"{t}{i}") for t in "ab" for i in range(4)], "topics")
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "plots need")
        run = experiments.run_experiments(
            corpus, [pairs], folder, methods=["pu", "svd"], sweeps=(), workers=1
        )
    return {
        "check": analysis.check(corpus, baselines=False, **SMALL),
        "tuning": analysis.tune(
            corpus, grid={"rho": [0.25]}, documents=range(len(corpus)), **SMALL
        ),
        "similarity": refits.similarity("a0", "a1"),
        "neighbours": refits.neighbours("a0", topn=2),
        "expansion": refits.expand(["a0", "unknown"], topn=2),
        "explanation": analysis.explain(model, "a0", "a1", topn=2, workers=1),
        "shifts": analysis.compare_corpora(
            corpus,
            sentences(seed=1),
            documents="lines",
            words=["a0", "b0"],
            n_permutations=19,
            topn=2,
            **SMALL,
        ),
        "changes": PUModel(corpus, **SMALL).update([["b1", "new", "b2", "b3"]] * 5),
        "word_pairs": pairs,
        "analogies": analogies,
        "categories": categories,
        "result": evaluation.evaluate_similarity(model.wv, pairs),
        "analogy_result": evaluation.evaluate_analogies(model.wv, analogies),
        "category_result": evaluation.evaluate_categories(model.wv, categories),
        "evaluation": evaluation.evaluate(model.wv, [pairs, categories]),
        "comparison": evaluation.compare_models({"one": model.wv, "other": other.wv}, [pairs]),
        "classification": evaluation.evaluate_classification(
            model.wv, corpus[:40], list("abcd") * 10, labels_per_class=2, draws=1
        ),
        "translation": evaluation.translate_test_set(pairs, str.upper),
        "experiments": run,
    }
