"""Time `hf-absa predict` from a CSV of many reviews to results and a report, and check both.

    python scripts/benchmark_analysis.py --reviews 50000

Each review joins one to five texts, drawn from --texts. Peak memory is read as Linux and macOS give it.
"""

import argparse
import csv
import json
import random
import re
import resource
import subprocess
import sys
import time
from collections import Counter
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

EXAMPLES = Path(__file__).parent.parent / "examples" / "reviews.csv"
MAX_MEMORY_MB, MAX_REPORT_MB = 1500, 5


def read_texts(path: Path) -> list[str]:
    with path.open(encoding="utf-8", newline="") as stream:
        texts = [row["review"] for row in csv.DictReader(stream)] if path.suffix == ".csv" else list(stream)
    return [text.strip() for text in texts if text.strip()]


def write_reviews(path: Path, texts: list[str], count: int) -> None:
    draw = random.Random(0)
    with path.open("w", encoding="utf-8", newline="") as stream:
        writer = csv.writer(stream)
        writer.writerow(["id", "product", "month", "review"])
        for number in range(count):
            review = " ".join(draw.choices(texts, k=draw.randint(1, 5)))
            writer.writerow(
                [f"{number:07}", f"Product {draw.randint(1, 20)}", f"2025-{draw.randint(1, 12):02}", review]
            )


def compare(results: Path, report: Path) -> dict[str, Any]:
    labels: Counter[str] = Counter()
    reviews = silent = 0
    with results.open(encoding="utf-8-sig", newline="") as stream:
        for row in csv.DictReader(stream):
            reviews = int(row["row"])
            silent += not row["label"]
            labels.update(filter(None, [row["label"]]))
    data = json.loads(re.findall(r'type="application/json">([^<]*)', report.read_text(encoding="utf-8"))[0])
    expected = {"reviews": reviews, "silent": silent, "counts": [labels[name] for name in data["labels"]]}
    return {
        "reviews": reviews,
        "mentions": labels.total(),
        "aspects_listed": len(data["aspects"]),
        "quotes": len(data["quotes"]),
        "counts_equal": data["whole"] == expected,
    }


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--reviews", type=int, default=50_000)
    parser.add_argument("--model", default="starter")
    parser.add_argument(
        "--texts", type=Path, default=EXAMPLES, help='a text on each line, or a CSV with "review"'
    )
    args = parser.parse_args()

    with TemporaryDirectory() as folder:
        source, results, report = (
            Path(folder, name) for name in ("reviews.csv", "results.csv", "report.html")
        )
        write_reviews(source, read_texts(args.texts), args.reviews)
        command = [sys.executable, "-m", "hf_absa", "predict", str(source), "--model", args.model]
        started = time.perf_counter()
        subprocess.run([*command, "--output", str(results), "--report", str(report)], check=True)
        seconds = time.perf_counter() - started
        peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss * (
            1 if sys.platform == "darwin" else 1024
        )
        figures = compare(results, report) | {
            "seconds": round(seconds, 1),
            "reviews_per_second": round(args.reviews / seconds, 1),
            "peak_memory_mb": round(peak / 1e6),
            "report_mb": round(report.stat().st_size / 1e6, 2),
        }
    print(json.dumps(figures, indent=2))
    complete = figures["counts_equal"] and figures["reviews"] == args.reviews
    if not complete or figures["peak_memory_mb"] >= MAX_MEMORY_MB or figures["report_mb"] >= MAX_REPORT_MB:
        sys.exit(
            f"Missed a target: equal counts, {MAX_MEMORY_MB} MB of memory, a report of {MAX_REPORT_MB} MB."
        )


if __name__ == "__main__":
    main()
