import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from gensim_pu.text.spelling import normalize


@pytest.mark.parametrize("form", ["NFC", "NFD", "NFKC", "NFKD"])
@given(st.text(), st.text("\u0301\u0323\u0344\u0f73\u093e\uff9e", min_size=1), st.text())
def test_a_long_run_of_marks_keeps_its_normal_form(form, before, marks, after):
    text = before + marks * (300 // len(marks) + 1) + after
    assert normalize(form, text) == unicodedata.normalize(form, text)
