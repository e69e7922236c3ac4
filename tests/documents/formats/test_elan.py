import pytest

from gensim_pu.documents.formats import elan
from gensim_pu.documents.formats.options import ReadOptions


@pytest.fixture
def read(tmp_path):
    def read(content, **options):
        path = tmp_path / "sample.eaf"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return list(elan.read(str(path), ReadOptions(**options)))

    return read


def eaf(*tiers):
    return (
        '<ANNOTATION_DOCUMENT><TIME_ORDER><TIME_SLOT TIME_SLOT_ID="t1" TIME_VALUE="290"/>'
        '<TIME_SLOT TIME_SLOT_ID="t2" TIME_VALUE="1500"/><TIME_SLOT TIME_SLOT_ID="t3"/>'
        f"</TIME_ORDER>{''.join(tiers)}</ANNOTATION_DOCUMENT>"
    )


def tier(name, *annotations, speaker="", parent=""):
    content = "".join(f"<ANNOTATION>{annotation}</ANNOTATION>" for annotation in annotations)
    return f'<TIER TIER_ID="{name}" PARTICIPANT="{speaker}" PARENT_REF="{parent}">{content}</TIER>'


def aligned(name, text, start="t1", end="t2"):
    return (
        f'<ALIGNABLE_ANNOTATION ANNOTATION_ID="{name}" TIME_SLOT_REF1="{start}" '
        f'TIME_SLOT_REF2="{end}"><ANNOTATION_VALUE>{text}</ANNOTATION_VALUE></ALIGNABLE_ANNOTATION>'
    )


def ref(name, text, parent, previous=""):
    return (
        f'<REF_ANNOTATION ANNOTATION_ID="{name}" ANNOTATION_REF="{parent}" '
        f'PREVIOUS_ANNOTATION="{previous}">'
        f"<ANNOTATION_VALUE>{text}</ANNOTATION_VALUE></REF_ANNOTATION>"
    )


SPEECH = tier("tx", aligned("a1", "di kaai"), aligned("a2", "hada", "t2", "t3"), speaker="SL")
LAYERS = eaf(
    tier("gloss", ref("g1", "he", "w1"), ref("g2", "dog", "w2")),
    SPEECH,
    tier("words", ref("w1", "di", "a1"), ref("w2", "kaai", "a1")),
    tier("free", ref("f1", "his dog", "a1")),
)


def test_the_only_tier_with_text_needs_no_name(read):
    documents = read(eaf(tier("empty", aligned("e", " ")), SPEECH))
    assert [(d.text, d.location, d.metadata) for d in documents] == [
        ("di kaai", "annotation a1", {"tier": "tx", "speaker": "SL", "start": 0.29, "end": 1.5}),
        ("hada", "annotation a2", {"tier": "tx", "speaker": "SL", "start": 1.5}),
    ]


def test_words_that_divide_an_utterances_time_are_joined(read):
    words = aligned("w1", "di", "t1", "t3"), aligned("w2", "kaai", "t3"), aligned("w3", "ha", "t2")
    documents = read(eaf(SPEECH, tier("words", *words, parent="tx")), tier="words")
    assert [(d.text, d.metadata["start"]) for d in documents] == [("di kaai", 0.29), ("ha", 1.5)]


@pytest.mark.parametrize(("name", "text"), [("free", "his dog"), ("gloss", "he dog")])
def test_a_dependent_tier_has_its_utterances_times_and_speaker(read, name, text):
    (document,) = read(LAYERS, tier=name)
    assert document.text == text
    assert document.metadata == {"tier": name, "speaker": "SL", "start": 0.29, "end": 1.5}


@pytest.mark.parametrize(
    ("content", "name", "message"),
    [
        (LAYERS, None, "needs tier= to name one of its tiers.*'gloss', 'tx', 'words', 'free'"),
        (LAYERS, "ft", "needs tier= to name one of its tiers.*'free'"),
        (eaf(tier("loop", ref("a", "x", "a"))), None, "refers to itself"),
        ("<TEI/>", None, "is not an ELAN file"),
    ],
    ids=["several", "missing", "loop", "other"],
)
def test_faults_are_named(read, content, name, message):
    with pytest.raises(ValueError, match=message):
        read(content, tier=name)


def test_glosses_are_joined_in_the_order_of_their_links(read):
    glosses = ref("g3", "water", "a1", "g2"), ref("g1", "he", "a1"), ref("g2", "go for", "a1", "g1")
    documents = read(eaf(SPEECH, tier("gloss", *glosses)), tier="gloss")
    assert [d.text for d in documents] == ["he go for water"]


@pytest.mark.parametrize("name", ["phrases", "words"])
def test_the_sentences_of_a_paragraph_stay_apart(read, name):
    phrases = ref("p1", "a b c", "a1"), ref("p2", "d e f", "a1", "p1")
    words = [ref(word, word, "p1") for word in "abc"] + [ref(word, word, "p2") for word in "def"]
    content = eaf(SPEECH, tier("phrases", *phrases), tier("words", *words))
    assert [d.text for d in read(content, tier=name)] == ["a b c", "d e f"]
