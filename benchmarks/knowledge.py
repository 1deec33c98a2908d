"""Times and scores the knowledge base through the command line and the API.

python -m benchmarks.knowledge speed [FOLDER QUESTIONS]   beside the stock way; FOLDER holds Markdown
python -m benchmarks.knowledge scale [SEED]               10,000 and 100,000 chunks
python -m benchmarks.knowledge questions [FILE]           questions about the samples, as people type them
"""

import json
import random
import statistics
import sys
import time
from collections.abc import Callable, Sequence
from itertools import accumulate
from pathlib import Path

import httpx

from benchmarks.product import Product, Timed, fresh_product

SAMPLES = Path(__file__).parent.parent / "nexus" / "samples" / "knowledge"
STOCK = (sys.executable, "-m", "benchmarks.stock_knowledge")
QUERIES = 60
CLAUSES_A_FILE = 250


def write_corpus(folder: Path, clauses: int, seed: int) -> list[str]:
    """Clauses of the samples' phrases with rare names among them, and questions about some of them."""
    chance = random.Random(seed)
    words = [
        word for path in sorted(SAMPLES.rglob("*.md")) for word in path.read_text().split() if word.isalpha()
    ]
    names = [f"{chance.choice(words)}{chance.choice(words)}".lower() for _ in range(clauses)]
    zipf, texts = list(accumulate(1 / rank for rank in range(1, clauses + 1))), []

    def sentence() -> str:
        starts = (chance.randrange(len(words)) for _ in range(3))
        phrases = [word for start in starts for word in words[start : start + 4]]
        return f"The {chance.choices(names, cum_weights=zipf)[0]} {' '.join(phrases)}."

    folder.mkdir()
    for start in range(0, clauses, CLAUSES_A_FILE):
        its = [" ".join(sentence() for _ in range(chance.randint(1, 5))) for _ in range(CLAUSES_A_FILE)]
        clauses_of = (f"## {at // 10 + 1}.{at % 10 + 1}\n\n{text}\n\n" for at, text in enumerate(its))
        (folder / f"volume-{start // CLAUSES_A_FILE}.md").write_text("".join(clauses_of), encoding="utf-8")
        texts += its
    return [f"What of {' '.join(text.split()[:10])}?" for text in chance.sample(texts, QUERIES)]


def speed(folder: str | None = None, questions: str | None = None) -> None:
    with fresh_product() as (product, token):
        corpus, store, listed = (
            folder or product.folder / "corpus",
            product.folder / "stock",
            product.folder / "q",
        )
        asked = (
            Path(questions).read_text().splitlines()[:QUERIES]
            if questions
            else write_corpus(Path(corpus), 5_000, 1)
        )
        ours, stock = (
            product.run("ingest", "standards", corpus, "--json"),
            product.time(*STOCK, "index", store, corpus),
        )
        _compare(f"Indexing {ours.json['chunks']} chunks", ours.seconds, stock.seconds)
        again = _median(lambda: product.run("ingest", "standards", corpus))
        print(f"Again, unchanged: {again:.2f} s, {again / ours.seconds:.1%} of the first time")

        listed.write_text("\n".join(asked))
        replies = map(json.loads, product.time(*STOCK, "ask", store, listed).output.splitlines())
        stock_s = statistics.median(reply["seconds"] for reply in replies)
        with product.serving(token) as api:
            _compare("A reranked query, ours over HTTP", _search_s(api, asked), stock_s)
            print(f"An answer over HTTP: {_ask_s(api, asked):.3f} s")

        listed.write_text(asked[0])
        stock_s = _median(lambda: product.time(*STOCK, "ask", store, listed))
        _compare("A cold question", _median(lambda: product.run("ask", asked[0])), stock_s)


def scale(seed: str = "1") -> None:
    for clauses in (10_000, 100_000):
        with fresh_product() as (product, token):
            _at_size(product, token, clauses, int(seed))


def _at_size(product: Product, token: str, clauses: int, seed: int) -> None:
    corpus = product.folder / "corpus"
    asked = write_corpus(corpus, clauses, seed)
    first = product.run("ingest", "standards", corpus, "--json")
    print(f"{first.json['chunks']} chunks: indexing {first}; unchanged {product.run('ingest', 'standards')}")
    with (corpus / "volume-0.md").open("a") as volume:
        volume.write("## 99.1\n\nOne more clause.\n")
    print(
        f"  a clause added {product.run('ingest', 'standards')}; cold question {product.run('ask', asked[0])}"
    )
    with product.serving(token) as api:
        print(f"  over HTTP: search {_search_s(api, asked):.3f} s, answer {_ask_s(api, asked):.3f} s")
    size = sum(path.stat().st_size for path in (product.folder / "workspace").rglob("*") if path.is_file())
    print(f"  on disk {size / 1e6:.0f} MB")


def questions(file: str = str(Path(__file__).parent / "questions" / "samples.json")) -> None:
    cases = json.loads(Path(file).read_text(encoding="utf-8"))
    with fresh_product() as (product, _):
        product.run("init", "--samples")
        (product.folder / "q").write_text("\n".join(case["question"] for case in cases), encoding="utf-8")
        lines = product.run("--tenant", "sample", "ask", "--queries", product.folder / "q", "--json").output
    tally = dict.fromkeys(("right", "wrong", "missed", "declined", "answered in error"), 0)
    for case, reply in zip(cases, map(json.loads, lines.splitlines()), strict=True):
        if case["answers"]:
            is_right = any(answer in reply["answer"] for answer in case["answers"])
            outcome = "right" if is_right else "wrong" if reply["answered"] else "missed"
        else:
            outcome = "answered in error" if reply["answered"] else "declined"
        tally[outcome] += 1
        if reply["answered"] and outcome != "right":
            print(f"{outcome}: {case['question']} -> {reply['answer'][:100]!r}")
    print(tally)


def _search_s(api: httpx.Client, asked: Sequence[str]) -> float:
    return _each_s(asked, lambda text: api.get("/knowledge/standards/search", params={"q": text, "k": 10}))


def _ask_s(api: httpx.Client, asked: Sequence[str]) -> float:
    return _each_s(asked, lambda text: api.post("/knowledge/ask", json={"question": text}))


def _each_s(asked: Sequence[str], request: Callable[[str], httpx.Response]) -> float:
    seconds = []
    for text in asked:
        began = time.perf_counter()
        request(text).raise_for_status()
        seconds.append(time.perf_counter() - began)
    return statistics.median(seconds)


def _median(run: Callable[[], Timed]) -> float:
    return statistics.median(run().seconds for _ in range(3))


def _compare(what: str, ours_s: float, stock_s: float) -> None:
    print(f"{what}: {ours_s:.3f} s, stock {stock_s:.3f} s, {stock_s / ours_s:.1f}x")


if __name__ == "__main__":
    {"speed": speed, "scale": scale, "questions": questions}[sys.argv[1]](*sys.argv[2:])
