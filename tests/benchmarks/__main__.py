"""Measures gensim_pu and its peers in one run: python tests/benchmarks CORPUS."""

import platform
import sys
import tempfile
import traceback
from importlib.metadata import version
from pathlib import Path
from types import SimpleNamespace

import click
import corpora
from sections import SECTIONS, Bench
from threadpoolctl import threadpool_info

from gensim_pu._utils.threads import resolve_workers
from gensim_pu.evaluation import Table, read_test_set
from gensim_pu.training.memory import parse_bytes

FILE = click.Path(exists=True, dir_okay=False)
EPILOG = "\b\n" + "\n".join(f"{name:9} {section.__doc__}" for name, section in SECTIONS.items())


@click.command(epilog=EPILOG, context_settings={"show_default": True})
@click.argument("corpus", type=FILE)
@click.argument("test_sets", nargs=-1, type=FILE)
@click.option(
    "-s",
    "--section",
    "names",
    multiple=True,
    type=click.Choice(list(SECTIONS)),
    metavar="NAME",
    help="A section to run, from the list below. Repeat it for more; the default is all.",
)
@click.option("--workers", default=2, type=click.IntRange(1), help="Threads, for everyone.")
@click.option(
    "--repeats",
    default=3,
    type=click.IntRange(1),
    help="A whole fit's time is the median of this many runs, or of as many as take 30 seconds.",
)
@click.option("--relatives", type=FILE, help="A list of relatives, for ALIKE in the cbow section.")
@click.option("--max-memory", default="800MiB", help="For the memory and budget sections.")
@click.option(
    "--shape-scale",
    default=1.0,
    type=click.FloatRange(0.001),
    help="Multiplies the sizes of the awkward shapes.",
)
def main(corpus, test_sets, names, **options):
    """Runs us and the peers on CORPUS, each in its own process, and prints ratios.

    CORPUS has one sentence a line, with tokens between spaces. SIM is the mean Spearman
    correlation x 100 over TEST_SETS, files of rated word pairs. Times leave out imports;
    memory is the whole process's. Needs Linux, the bench extra and an idle machine.
    """
    with tempfile.TemporaryDirectory(prefix="gensim_pu-benchmark-") as scratch:
        plain = str(Path(scratch, "corpus.txt"))
        try:
            parse_bytes(options["max_memory"])
            for path in test_sets:
                read_test_set(path)
            corpora.write_plain(corpus, plain)
        except (ValueError, OSError) as error:
            raise click.ClickException(str(error)) from error
        bench = Bench(plain, corpora.count_tokens(plain), Path(scratch), test_sets, **options)
        if bench.n_tokens == 0:
            raise click.ClickException(f"{corpus} holds no tokens")
        click.echo(f"{Path(corpus).name}: {bench.n_tokens:,} tokens, {bench.workers} workers")
        click.echo(describe_machine())
        failed = [name for name in names or SECTIONS if not print_section(name, bench)]
    if failed:
        sys.exit(f"failed: {', '.join(failed)}")


def print_section(name, bench):
    """A failure costs neither the rows before it nor the sections after it."""
    click.echo(f"\n{name}: {SECTIONS[name].__doc__}")
    rows = []
    try:
        rows.extend(SECTIONS[name](bench))
    except Exception:
        traceback.print_exc()
        return False
    finally:
        if rows:
            click.echo(Table([SimpleNamespace(**row) for row in rows], columns=list(rows[0])))
    return True


def describe_machine():
    lines = Path("/proc/cpuinfo").read_text().splitlines()
    models = [line.split(":")[1].strip() for line in lines if line.startswith("model name")]
    blas = {
        f"{pool['internal_api']} {pool.get('architecture', '')}".strip()
        for pool in threadpool_info()
        if pool["user_api"] == "blas"
    }
    packages = [f"{name} {version(name)}" for name in ("gensim", "numpy", "scipy")]
    processor = f"{models[0] if models else platform.machine()}, {resolve_workers(None)} cores"
    return ", ".join([processor, f"Python {platform.python_version()}", *packages, *sorted(blas)])


if __name__ == "__main__":
    main()
