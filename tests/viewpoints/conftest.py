import random
from datetime import datetime, timedelta

import pyarrow as pa
import pytest

# Each subject's words on the first day, the words it drifts to, and its opinion words.
SUBJECTS = {
    "battery": (
        "battery charger cable voltage socket plug",
        "adapter wattage powerbank",
        "terrible awful horrible",
    ),
    "camera": (
        "camera lens photos zoom portrait shutter",
        "tripod aperture selfie",
        "wonderful amazing excellent",
    ),
    "delivery": (
        "delivery courier parcel warehouse tracking shipment",
        "customs freight depot",
        "announced reported scheduled",
    ),
    "music": (
        "music speaker playlist album headphones bass",
        "concert guitar vinyl",
        "love beautiful fantastic",
    ),
    "lawsuit": (
        "lawsuit court judge patent verdict lawyers",
        "appeal jury trial",
        "filing hearing brief",
    ),
}
STANDING = ("battery", "camera", "delivery", "music")
FILLER = ("morning", "office", "weekend", "friend", "kitchen", "street", "window", "garden")
FIRST_DAY = datetime(2024, 3, 1)


def generate(day, tweets, subjects, drift):
    rng = random.Random(repr((day, subjects)))
    for number in range(tweets):
        subject = subjects[number % len(subjects)]
        own, later, opinions = (words.split() for words in SUBJECTS[subject])
        words = rng.sample(own, 4) + rng.sample(FILLER, 2)
        if rng.random() < drift:
            words[:2] = rng.sample(later, 2)
        rng.shuffle(words)
        first, second = rng.sample(opinions, 2)
        yield {
            "id": f"{subject}-{day}-{number}",
            "created_at": FIRST_DAY + timedelta(days=day - 1, minutes=rng.randrange(1440)),
            "text": f"the Acme {' '.join(words)} is {first} and {second}",
            "subject": subject,
        }


@pytest.fixture
def plant():
    """Append generated tweets about Acme on days of March 2024. `subject` holds the truth."""

    def plant(con, days, tweets=60, subjects=STANDING, drift=0.0):
        rows = [row for day in days for row in generate(day, tweets, subjects, drift)]
        con.register("planted", pa.Table.from_pylist(rows))
        con.execute("CREATE TABLE IF NOT EXISTS tweets AS FROM planted LIMIT 0")
        con.execute("INSERT INTO tweets FROM planted")
        con.unregister("planted")

    return plant
