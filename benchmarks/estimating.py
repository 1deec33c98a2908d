"""Times the estimating crew through the command line and the API.

python -m benchmarks.estimating speed [SEED]   the playbook, at the usual size and at ten times it
python -m benchmarks.estimating crew [SEED]    20 varied jobs on the embedded model, beside the playbook
"""

import random
import statistics
import sys
import time
from pathlib import Path

from benchmarks.product import SETS, Product, fresh_product, write_bill, write_price_list

SIZES = ((300, 5_000), (3_000, 50_000))
WANTS = (
    "{} double sockets",
    "{} m of 16 mm 4-core armoured",
    "{} x 20 A single pole 6 kA MCB",
    "{} m 20 mm PVC conduit",
    "{} LED panels 600 x 600 40 W 4000 K",
    "{} hand dryers",
)


def speed(seed: int) -> None:
    with fresh_product() as (product, token):
        print(f"nexus --help: {statistics.median(product.run('--help').seconds for _ in range(9)):.2f} s")
        product.run("ingest", "catalogue", SETS / "first" / "catalogue.csv")
        _time_bill(product, token, SETS / "first" / "bill.xlsx", "The first set")
    for lines, items in SIZES:
        with fresh_product() as (product, token):
            prices = write_price_list(product.folder / "prices.csv", items, seed)
            print(f"Ingesting {items} items: {product.run('ingest', 'catalogue', prices)}")
            _time_bill(
                product, token, write_bill(product.folder / "bill.xlsx", lines, seed), f"{items} items"
            )


def _time_bill(product: Product, token: str, bill: Path, label: str) -> None:
    timings = [product.run("run", "estimating", "--bill", bill, "--json") for _ in range(3)]
    cold = sorted(timings, key=lambda timed: timed.seconds)[1]
    quote = cold.json["result"]
    print(f"{label}, {len(quote['lines'])} lines, {quote['gaps']} gaps: command line {cold}", end="")
    with product.serving(token) as api:
        for warmth in ("first", "warm"):
            began = time.perf_counter()
            api.post(
                "/crews/estimating/kickoff?wait=true",
                files={"bill": (bill.name, bill.read_bytes())},
                data={"planner": "playbook"},
            ).raise_for_status()
            print(f"; API {warmth} {time.perf_counter() - began:.2f} s", end="")
    print()


def crew(seed: int) -> None:
    chance, seconds, agreed = random.Random(seed), [], 0
    with fresh_product() as (product, _):
        product.run("init", "--samples")
        for number in range(20):
            job = ["--tenant", "sample", "run", "estimating", *_job(product, chance, number)]
            planned, fixed = (
                product.run(*job, "--planner", planner, "--json") for planner in ("crew", "playbook")
            )
            run = planned.json
            agreed += run["status"] != "FAILED" and all(
                run[key] == fixed.json[key] for key in ("status", "result")
            )
            seconds.append(planned.seconds)
            print(f"{number + 1:>2} {run['status']:<16} {planned}, {run['usage']}")
    print(f"{agreed} of 20 agree. Median {statistics.median(seconds):.0f} s, slowest {max(seconds):.0f} s.")


def _job(product: Product, chance: random.Random, number: int) -> list[object]:
    options = [[], ["--client", "a@client.example"], ["--client", "a@client.example", "--dry-run"]][
        number % 3
    ]
    if number % 2:
        wants = chance.sample(WANTS, chance.randint(1, 4))
        return ["--brief", ", ".join(want.format(chance.randint(2, 90)) for want in wants), *options]
    bill = write_bill(product.folder / f"bill-{number}.xlsx", chance.randint(3, 400), chance.randrange(10**6))
    return ["--bill", bill, *options]


if __name__ == "__main__":
    {"speed": speed, "crew": crew}[sys.argv[1]](int(sys.argv[2]) if len(sys.argv) > 2 else 1)
