import numpy as np
import pytest

from gensim_pu import Document
from gensim_pu.analysis import Study


@pytest.fixture(scope="session")
def letters():
    """24 authors, one a year, on four topics. Each has habits, and two words have two uses.

    `bank` is of topic a in the north and of b in the south. `power` moves from c to d with time.
    """
    random, documents = np.random.default_rng(0), []
    for author in range(24):
        habits, side = random.dirichlet([3] * 12), ("north", "south")[author % 2]
        for letter in range(20 + 3 * author):
            topic = "abcd"[random.integers(4)]
            words = [f"{topic}{n}" for n in random.choice(12, 12, p=habits)]
            if topic == "ab"[author % 2]:
                words.insert(6, "bank")
            if topic == "cd"[int(random.random() < author / 23)]:
                words.insert(6, "power")
            metadata = {
                "author": f"author {author}",
                "side": side,
                "Home Town": "Lone" if author == 5 else ("Ayr", "Bath", "Cork")[author // 2 % 3],
                "year": 1900 + author,
                "age": "NA" if author == 3 else 30 + author * 7 % 24,
                "born": "c. 1850" if author == 3 else 1850 + author,
                "kind": ("draft", "sent")[letter % 2],
            }
            documents.append(Document(" ".join(words), metadata))
    return documents


@pytest.fixture(scope="session")
def study(letters):
    return Study(letters, "author", vector_size=12, workers=1)
