import numpy as np

from core.area import enclosing_box, inside


def test_a_turned_box_holds_its_own_points_and_not_its_corners_neighbours():
    diamond = (0, 1), (1, 0), (2, 1), (1, 2)
    xy = np.array([[1, 1], [0.5, 0.5], [0.2, 0.2], [3, 1]])
    assert inside(xy, diamond).tolist() == [True, True, False, False]
    assert inside(xy, diamond[::-1]).tolist() == [True, True, False, False]
    assert inside(xy, enclosing_box(diamond)).tolist() == [True, True, True, False]


def test_a_box_without_height_holds_only_the_points_along_it():
    assert inside(np.array([[1.0, 0], [3, 0]]), (0, 0, 2, 0)).tolist() == [True, False]
