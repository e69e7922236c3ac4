from contextlib import suppress

import numpy as np
import pytest

from gensim_pu import Lexicon
from gensim_pu.cli import main
from gensim_pu.vectors import make_keyed_vectors

TOOLBOX = r"""\_sh v3.0  400  MDF 4.0

\lx maji
\ps n
\sn 1
\ge water
\gn eau
\de the liquid in rivers
\xv Maji safi.
\xe Clean water.
\sn 2
\de fruit
juice
\se maji ya moto
\ge hot_water
\dt 01/Jan/2020

\lx kimbi
\lc kimbia
\ge run ; flee
\ps v
\de to move fast
\ps n
\re *
\de a |fv{mbio} |irace|r

\lx bila
\ge
"""
LIFT = """<?xml version="1.0" encoding="UTF-8" ?>
<!-- An export. -->
<lift version="0.13">
<header><fields><field tag="x"><form lang="en"><text>A field</text></form></field></fields></header>
<entry id="1">
  <sense>
    <subsense><definition><form lang="en"><text>fruit <span>juice</span></text></form></definition>
    </subsense>
    <gloss lang="en"><text>water</text>
      <annotation name="a"><form lang="en"><text>checked</text></form></annotation></gloss>
    <definition><form lang="en"><text>the liquid in rivers</text></form></definition>
    <example><form lang="sw"><text>Maji safi.</text></form></example>
  </sense>
  <lexical-unit>
    <form lang="sw"><text>maji</text></form><form lang="sw-fonipa"><text>maʄi</text></form>
  </lexical-unit>
  <etymology type="proto" source="x"><gloss lang="en"><text>wet</text></gloss></etymology>
</entry>
<entry dateDeleted="2020-01-01">
  <lexical-unit><form lang="sw"><text>zamani</text></form></lexical-unit>
  <sense><gloss lang="en"><text>formerly</text></gloss></sense>
</entry>
</lift>
"""
TWO_LANGUAGES = LIFT.replace("<example>", '<gloss lang="fr"><text>eau</text></gloss><example>')


def glosses(path, **options):
    lexicon = Lexicon.from_dictionary(path, **options)
    return {word: [row.translation for row in lexicon.translations(word)] for word in lexicon}


@pytest.mark.parametrize("name", ["a.db", "a.txt", "a.sfm", "a"])
def test_toolbox_gives_each_sense_its_gloss_or_else_its_definition(write, name):
    assert glosses(write(name, [TOOLBOX.replace("\n", "\r\n")])) == {
        "maji": ["water", "fruit juice"],
        "maji_ya_moto": ["hot water"],
        "kimbi": ["run", "flee", "a mbio race"],
        "kimbia": ["run", "flee", "a mbio race"],
    }


def test_a_sense_after_a_subentry_goes_to_the_word_whose_numbers_it_continues(write):
    start = [r"\lx a", r"\sn 1", r"\ge one", r"\se b"]
    alternate = write("a.db", [*start, r"\ge sub", r"\sn 2", r"\ge two"])
    assert glosses(alternate) == {"a": ["one", "two"], "b": ["sub"]}
    standard = write("b.db", [*start, r"\sn 1", r"\ge sub", r"\sn 2", r"\ge two"])
    assert glosses(standard) == {"a": ["one"], "b": ["sub", "two"]}


def test_an_affix_gives_no_gloss_to_the_word_that_is_spelled_like_it(write):
    lines = [r"\lx -ni", r"\ge LOC", r"\lx ni", r"\ge be", r"\lx =ni", r"\ge Q"]
    path = write("a.db", [*lines, r"\lx -soma", r"\ge read"])
    assert glosses(path) == {"ni": ["be"], "-ni": ["LOC"], "=ni": ["Q"], "-soma": ["read"]}


def test_other_toolbox_markers_are_chosen_or_named(write):
    assert glosses(write("a.db", [TOOLBOX]), columns=["\\lx", "gn"]) == {"maji": ["eau"]}
    assert glosses(write("a.db", [r"\lx maji", r"\dn eau"])) == {"maji": ["eau"]}
    with pytest.raises(ValueError, match=r"several languages.*columns=\['lx', 'gn'\]"):
        glosses(write("a.db", [r"\lx maji", r"\gn eau", r"\gr ndox"]))
    own = write("a.db", [r"\w maji", r"\g water", r"\w moto", r"\g fire"])
    with pytest.raises(ValueError, match="columns=.*'w', 'g'"):
        glosses(own)
    assert glosses(own, columns=["w", "g"]) == {"maji": ["water"], "moto": ["fire"]}


@pytest.mark.parametrize("name", ["a.lift", "a.xml", "a.txt"])
def test_lift_gives_only_the_senses_of_living_entries(write, name):
    assert glosses(write(name, [LIFT])) == {"maji": ["water", "fruit juice"]}


def test_lift_that_declares_entities_is_refused(write):
    text = LIFT.replace("<!-- An export. -->", '<!DOCTYPE lift [<!ENTITY a "b">]>')
    with pytest.raises(ValueError, match="not read as a word list"):
        glosses(write("a.lift", [text]))


def test_one_of_several_languages_must_be_chosen(write):
    path = write("a.lift", [TWO_LANGUAGES])
    with pytest.raises(ValueError, match=r"\('en', 'fr'\).*columns=\['sw', 'en'\]"):
        glosses(path)
    with pytest.raises(ValueError, match="of: 'sw', 'sw-fonipa', 'en', 'fr'"):
        glosses(path, columns=["sw", "de"])
    assert glosses(path, columns=["sw", "fr"]) == {"maji": ["eau"]}
    with pytest.raises(ValueError, match="a.lift cannot be read as XML"):
        glosses(write("a.lift", [LIFT[:-20]]))


def test_the_command_line_names_the_columns_of_each_lexicon(write, capsys):
    def run(*arguments):
        with suppress(SystemExit):
            main(["similar", "v.kv", "jua", *arguments])
        return "".join(capsys.readouterr())

    make_keyed_vectors(["jua", "maji", "moto"], None, np.tri(3)).save("v.kv")
    toolbox = ["--lexicon", write("a.db", [TOOLBOX])]
    table = ["--lexicon", write("a.csv", ["moto,n,fire"])]
    assert "--lexicon-columns '1,3'" in run(*table)
    shown = run("--lexicon-columns", "", *toolbox, *table, "--lexicon-columns", "1,3")
    assert "water" in shown and "fire" in shown
    assert "once for each --lexicon" in run("--lexicon-columns", "1,3")
