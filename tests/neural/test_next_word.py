import pytest
import torch

from mathtale.neural.layers import Embedding
from mathtale.neural.next_word import NextWord


@pytest.mark.parametrize("copies", [False, True])
def test_a_few_words_have_the_scores_and_gradients_of_the_whole_distribution(copies):
    torch.manual_seed(1)
    states, embedding = torch.randn(2, 3, 8, requires_grad=True), Embedding(11, 8)
    ids, copied = torch.tensor([[4, 4, 7], [1, 2, 0]]), (torch.rand(2, 3, 3) / 4).requires_grad_()
    next_word, words = (
        NextWord(states, embedding, (ids, copied) if copies else None),
        torch.randint(11, (2, 3, 9)),
    )
    few, whole = next_word.scores_of(words)[0], next_word.scores().gather(-1, words)
    torch.testing.assert_close(few, whole)
    leaves = [states, embedding.weight, *[copied] * copies]
    torch.testing.assert_close(*(torch.autograd.grad(each.sum(), leaves) for each in (few, whole)))


def test_the_mean_score_for_smoothing():
    torch.manual_seed(1)
    next_word = NextWord(torch.randn(2, 3, 8), Embedding(11, 8))
    mean = next_word.scores_of(torch.zeros(2, 3, 1, dtype=torch.long))[1]
    torch.testing.assert_close(mean, next_word.scores().mean(-1, keepdim=True))
