import pytest
from click.testing import CliRunner

from gensim_pu.cli import cli

QUICK = ["--n-resamples", "2", "--workers", "1"]


def run(*arguments):
    return CliRunner().invoke(cli, list(map(str, arguments)))


@pytest.fixture(scope="module")
def folder(sentences, tmp_path_factory):
    folder = tmp_path_factory.mktemp("command")
    rows = [" ".join(words).upper() for words in sentences if words[0].isalpha()][:800]
    (folder / "news.csv").write_text("id,text\n" + "".join(f"1,{r}\n" for r in rows), "utf-8")
    (folder / "other.txt").write_text("quite another text\n")
    (folder / "pairs.tsv").write_text(
        "river\tlake\t9\nking\tduke\t8\nking\tfish\t1\nlaw\train\t2\n"
    )
    done = run(
        *("train", folder / "news.csv", "--column", "text", "-o", folder / "news.model"),
        *("--vector-size", 8, "--epochs", 2, "--report", folder / "trained.html"),
    )
    assert done.exit_code == 0, done.output
    return folder


@pytest.fixture(autouse=True)
def inside(folder, monkeypatch):
    monkeypatch.chdir(folder)


def test_train_writes_a_checked_report(folder, data_of):
    data = data_of(folder / "trained.html")
    assert data["resamples"] == 10
    assert "quotations" not in data
    assert "Word2Vec" not in (folder / "trained.html").read_text("utf-8")


def test_a_model_with_its_corpus_and_a_test_set(folder, tmp_path, data_of):
    page = tmp_path / "page.html"
    corpus = "news.csv", "--column", "text", "--documents", "lines"
    done = run(
        "report", folder / "news.model", *corpus, "-o", page, "-tpairs.tsv", "--quotations", *QUICK
    )
    assert done.exit_code == 0, done.output
    assert data_of(page)["resamples"] == 2
    assert data_of(page)["sources"] == [["news.csv"]]
    assert "RIVER" in page.read_text("utf-8")
    assert "<title>news.model</title>" in page.read_text("utf-8")
    assert "the 800 documents" in page.read_text("utf-8")
    assert "<bdi>pairs" in page.read_text("utf-8")
    assert str(folder) not in page.read_text("utf-8")


def test_columns_pick_the_score_of_a_wide_test_set(tmp_path):
    wide = tmp_path / "wide.csv"
    wide.write_text("a,b,mean,sd\nriver,lake,9,1\nking,duke,8,2\nking,fish,1,1\n")
    arguments = "report", "news.model", "-t", wide, "-o", tmp_path / "page.html"
    assert "--columns" in run(*arguments).output
    assert run(*arguments, "--columns", "a,b,mean").exit_code == 0
    assert "<bdi>wide" in (tmp_path / "page.html").read_text("utf-8")


def test_a_task_names_the_kind_of_a_test_set(tmp_path):
    (tmp_path / "kin.tsv").write_text("river\tstream\nking\tqueen\nlake\twater\n")
    test_set = "-t", tmp_path / "kin.tsv", "--task", "relatives"
    done = run("report", "news.model", *test_set, "-o", tmp_path / "page.html")
    assert done.exit_code == 0, done.output
    assert "mean reciprocal rank" in (tmp_path / "page.html").read_text("utf-8")


def test_a_model_alone_warns_that_there_is_no_verdict(tmp_path):
    done = run("report", "news.model", "-o", tmp_path / "page.html")
    assert done.exit_code == 0
    assert "no verdict" in done.output


def test_a_file_of_vectors_warns_that_there_is_no_verdict(tmp_path):
    assert run("export", "news.model", "-o", tmp_path / "news.vec").exit_code == 0
    done = run("report", tmp_path / "news.vec", "-o", tmp_path / "page.html", "--n-resamples", "3")
    assert done.exit_code == 0
    assert "no verdict and no refits" in done.output


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("news.model -o trained.html", "exists"),
        ("news.model -o news.model --force", "also an input"),
        ("news.model other.txt -o new.html", "not the text"),
        ("news.model --quotations -o new.html", "--quotations needs the training text"),
        ("news.model --cite id -o new.html", "--cite needs the documents' metadata"),
        ("news.model news.csv --column text --cite who -o new.html", "choose from 'id'"),
        ("news.model --column text -o new.html", "need a CORPUS"),
        ("news.model --documents files -o new.html", "need a CORPUS"),
        ("news.model news.csv --columns text -o new.html", "is for a --test-set"),
        ("news.model --task relatives -o new.html", "are for a --test-set"),
        ("news.csv -o new.html", "news.csv"),
        ("absent.model -o new.html", "absent.model"),
    ],
)
def test_mistakes_get_a_message_and_no_file(folder, arguments, message):
    done = run("report", *arguments.split())
    assert isinstance(done.exception, SystemExit)
    assert message in done.output
    assert not (folder / "new.html").exists()
