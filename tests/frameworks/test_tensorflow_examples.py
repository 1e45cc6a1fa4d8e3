"""Each example checks its own result. They run here, where TensorFlow is imported already."""

import bool_column
import pytest
import strided
import to_numpy


@pytest.mark.parametrize(("example", "failures"), [(strided, 2), (to_numpy, 1), (bool_column, 1)])
def test_the_example_shows_the_failure_and_then_mends_it(example, failures, capsys):
    example.main()
    output = capsys.readouterr().out
    assert output.count("without dlx") == output.count("with dlx") == failures
