import numpy as np

from core.evidence.word_distance import align_words


def test_each_distance_is_traced_to_its_two_words(comparison):
    tests, documents = comparison.finding.tests, [each.document for each in comparison.specimens]
    places = tests.places[tests.ends]
    across = (places[:, 0, 0] == 0) != (places[:, 1, 0] == 0)
    assert across.tolist() == [False] * len(tests.within) + [True] * len(tests.between)

    def raw(pair):
        first, second = ((documents[d].pages[p], word) for d, p, word, _ in pair)
        return align_words(*first, *second)[0]

    # The distances of one word share a scale, so they must keep the proportions of the raw ones.
    match = max(comparison.finding.matches, key=lambda each: len(each.reference))
    own = np.array([tuple(pair[0, :3]) in (*match.questioned, *match.reference) for pair in places])
    own &= across  # two pen files, when aligned by themselves, would weigh their speeds too
    ratios = np.r_[tests.within, tests.between][own] / [raw(pair) for pair in places[own]]
    assert own.sum() > 10
    assert np.allclose(ratios, ratios[0], rtol=1e-3)
