"""Made-up results with known effects, and what a report holds."""

import base64
import gzip
import json
import re

import numpy as np
import pandas as pd

TOPICS = {"battery": "battery", "service": "staff", "price": "price", "screen": "display"}
OPINIONS = {
    "negative": ["poor", "very poor", "not good"],
    "positive": ["good", "lovely"],
    "neutral": ["okay"],
}


def unpack(page):
    return [
        json.loads(gzip.decompress(base64.b64decode(part))) for part in re.findall(r'plain">([^<]*)', page)
    ]


def made_up(count=900, seed=0, *, shuffled=False):
    """Battery complaints rise with time, Leeds has more about service, and those cost 1.5 stars."""
    draw = np.random.default_rng(seed)
    days = pd.date_range("2024-01-01", "2025-06-30")
    facts = pd.DataFrame({"date": draw.choice(days[days.month != 8], count)})
    facts["shop"] = draw.choice(["Bath", "Leeds", "York"], count)
    results, stars = [], []
    for row, (day, shop) in enumerate(facts.itertuples(index=False), 1):
        chances = {"battery": 0.05 + 0.3 * (day.year == 2025), "service": 0.1 + 0.25 * (shop == "Leeds")}
        text, own = f"Visit {row}.", []
        for topic, aspect in TOPICS.items():
            chance = chances.get(topic, 0.15)
            label = draw.choice(["negative", "positive", "neutral", ""], p=[chance, 0.2, 0.05, 0.75 - chance])
            for _ in range(draw.integers(1, 3) if label else 0):  # A rant says it twice.
                start, opinion = len(text) + 5, draw.choice(OPINIONS[label])
                text += f" The {aspect} is {opinion}."
                own.append((row, aspect, topic, start, start + len(aspect), label, opinion))
        stars.append(
            round(4 - 1.5 * any(r[2] == "service" and r[5] == "negative" for r in own) + draw.normal(0, 0.7))
        )
        results += [(text, *result) for result in own or [(row, *[None] * 6)]]
    facts = facts.assign(stars=stars, date=facts["date"].dt.strftime("%Y-%m-%d"))
    facts = facts.sample(frac=1, random_state=seed) if shuffled else facts
    table = pd.DataFrame(
        results, columns=["review", "row", "aspect", "topic", "start", "end", "label", "opinions"]
    )
    return pd.concat([facts.iloc[table["row"] - 1].reset_index(drop=True), table], axis=1)
