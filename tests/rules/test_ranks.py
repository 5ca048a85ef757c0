from collections import Counter

from hypothesis import given
from hypothesis import strategies as st

from games.rules.ranks import Ranks


def test_equal_scores_share_a_rank_and_the_next_is_skipped():
    ranks = Ranks([7, 9, 5, 7])
    assert [ranks.of(score) for score in (9, 7, 5)] == [1, 2, 4]
    assert [ranks.is_shared(score) for score in (9, 7, 6)] == [False, True, False]


@given(st.lists(st.integers(0, 9)), st.integers(-1, 10))
def test_a_rank_is_one_more_than_the_scores_above_it(field, score):
    for ranks in (Ranks(field), Ranks(Counter(field))):
        assert (ranks.of(score), ranks.size) == (
            1 + sum(each > score for each in field),
            len(field),
        )
