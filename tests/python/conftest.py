import ctypes

import pytest
from binding import ISAS, library


@pytest.fixture(
    params=[(isa, large) for isa in ISAS for large in (False, True)],
    ids=lambda param: param[0] + ("-large" if param[1] else ""),
)
def copy_path(request):
    """Each instruction set, on the paths of small copies and of large ones. Gives a seed."""
    isa, large = request.param
    library.library_force_isa(ISAS.index(isa))
    library.library_force_large(ctypes.c_bool(large))
    yield 2 * ISAS.index(isa) + large
    library.library_force_isa(-1)
    library.library_force_large(ctypes.c_bool(False))
