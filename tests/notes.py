"""Six synthetic notes by three hands, each with a text of its own."""

import io

import numpy as np
from PIL import Image

from core.simulation.pages import as_scan
from core.simulation.synthesis import write_text

TEXTS = (
    "We saw what you did at the mill last winter and we have kept quiet for long enough. Leave "
    "the town before the spring fair or the whole street will hear about it from us.",
    "Your dog has been in my garden again and this is the last time that I will ask you kindly. "
    "Mend the fence by the weekend or I shall see to the matter in my own way.",
    "Nobody at the club believes your story about the missing money. Put it back where you found "
    "it and give up the keys, or the police will have a letter from me on Monday.",
    "Do not think that moving house will help you. I know the road and the number and the colour "
    "of the door, and I will be watching when you come home from work at night.",
    "The people of this village do not want your new shop and never asked for it. Close it while "
    "you still have windows, and take your family back to where you came from.",
    "Ask your husband where he goes every Thursday when he says that he is working late. Half the "
    "office knows the answer and it is high time that somebody told you the truth.",
)
HANDS = 2, 7, 4, 7, 2, 4
GROUPS = ("Q1", "Q5"), ("Q2", "Q4"), ("Q3", "Q6")


def notes():
    """The bytes of each scan, by a file name that says nothing of its writer."""
    made = {}
    for number, (text, hand) in enumerate(zip(TEXTS, HANDS, strict=True), 1):
        rng, png = np.random.default_rng(number), io.BytesIO()
        scan = as_scan(write_text(text, hand, rng, 140 + 9 * number), rng)
        Image.fromarray(scan.grey).save(png, "PNG", dpi=(scan.dpi, scan.dpi))
        made[f"note-{number}.png"] = png.getvalue()
    return made
