"""Reads barcodes and QR codes in frames."""

import zxingcpp

from procagent_runtime.io.images import Pixels

GONE_S = 2.0  # a code that is out of view for this long is new when it comes back


class CodeReader:
    """Gives each code once when it comes into view, so that one label does not fill two steps."""

    def __init__(self) -> None:
        self._seen_s: dict[str, float] = {}

    def new_codes(self, pixels: Pixels, t_s: float) -> list[str]:
        codes = dict.fromkeys(found.text for found in zxingcpp.read_barcodes(pixels) if found.text.strip())
        known = {code: seen_s for code, seen_s in self._seen_s.items() if 0 <= t_s - seen_s < GONE_S}
        self._seen_s = known | dict.fromkeys(codes, t_s)
        return [code for code in codes if code not in known]
