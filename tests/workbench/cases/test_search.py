from types import SimpleNamespace

from workbench.cases.search import Concordance, Occurrence


def concordance(*words):
    """Each word is its reading, the reader's confidence and the examiner's name."""
    text, confidence, labels = zip(*words, strict=True)
    page = SimpleNamespace(
        words=[SimpleNamespace(label=label) for label in labels],
        description=SimpleNamespace(text=text, confidence=confidence),
    )
    return Concordance({"Q1": [Occurrence("Q1", page, row) for row in range(len(words))]})


def test_only_unsure_near_readings_are_offered_beside_a_whole_word():
    found = concordance(
        ("Labour", 0.3, None),
        ("Lalow", 0.3, None),
        ("Lalour", 0.3, None),
        ("Labor", 0.95, None),
        ("Lalour", 0.3, "Lahore"),
        ("meeting", 0.3, None),
        ("Lxxxxr", 0.3, "Labour"),
        ("Labou", 0.3, "group 2"),
    )
    assert [each.word for each in found.find("Labour", whole=True)["Q1"]] == [0, 6]
    assert [each.word for each in found.misread("Labour")["Q1"]] == [7, 2]
