"""Puts dlx between a producer and a consumer: `consumer.from_dlpack(Relay(x, **needs))`."""

from typing import Any

import relay_core

PRESETS: dict[str, dict[str, Any]] = relay_core.presets()
BOOLS_AS_INT8 = 1

CPU = (1, 0)
HOST_DEVICE_TYPES = (1, 3, 11, 13)
COPY_MODES = {None: 0, False: 1, True: 2}


def newest_capsule(producer: Any) -> Any:
    """The versioned struct if the producer has it, since only that can say read-only."""
    if not hasattr(producer, "__dlpack__"):
        return producer
    try:
        return producer.__dlpack__(max_version=(1, 3))
    except TypeError:
        return producer.__dlpack__()


class Relay:
    """A producer of `source` as the needs (fields of dlx_needs) have it.

    `source` is a producer, or a capsule of CPU memory, which can be exported once. `read_only` says
    what a legacy struct cannot. After each export, `copy_reasons` says why there was a copy, and is
    0 if there was none.
    """

    def __init__(self, source: Any, *, read_only: bool = False, **needs: Any) -> None:
        self.source = source
        self.read_only = read_only
        self.needs = needs
        self.copy_reasons = 0

    def __dlpack_device__(self) -> tuple[int, int]:
        if not hasattr(self.source, "__dlpack_device__"):
            return CPU
        kind, number = self.source.__dlpack_device__()
        as_cpu = self.needs.get("host_as_cpu") and kind in HOST_DEVICE_TYPES
        return CPU if as_cpu else (kind, number)

    def __dlpack__(
        self,
        *,
        stream: int | None = None,
        max_version: tuple[int, int] | None = None,
        dl_device: tuple[int, int] | None = None,
        copy: bool | None = None,
    ) -> Any:
        if stream is not None or dl_device not in (None, self.__dlpack_device__()):
            raise BufferError("a Relay knows no streams, and leaves a tensor on its device")
        major = max_version[0] if max_version else 0
        capsule, self.copy_reasons = relay_core.convert(
            newest_capsule(self.source), self.read_only, major, COPY_MODES[copy], **self.needs
        )
        return capsule
