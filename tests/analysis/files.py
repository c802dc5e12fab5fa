import csv
import json


def read_csv(path, separator=","):
    with path.open(encoding="utf-8-sig", newline="") as stream:
        return list(csv.DictReader(stream, delimiter=separator))


def write_csv(path, rows, separator=","):
    with path.open("w", encoding="utf-8", newline="") as stream:
        csv.writer(stream, delimiter=separator).writerows(rows)
    return path


def parse_jsonl(text):
    return [json.loads(line) for line in text.splitlines()]


def write_jsonl(path, records):
    path.write_text("".join(json.dumps(record) + "\n" for record in records))
    return path


def numbered_reviews(path, count):
    rows = [[f"{n:05}", "ab"[n % 2], f"Great food {n} but in the end rude service"] for n in range(count)]
    return write_csv(path, [["id", "shop", "review"], *rows])
