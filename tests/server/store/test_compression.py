from contextlib import suppress

import pytest

from tickhold_server.store.compression import compress, decompress

DATA = b"".join(b"patch %d" % number for number in range(300))


def test_data_comes_back():
    assert decompress(compress(DATA)) == DATA


def test_a_frame_cut_anywhere_is_refused():
    frame = compress(DATA)
    for length in range(len(frame)):
        with pytest.raises(ValueError, match="cut short"):
            decompress(frame[:length])


def test_no_flipped_bit_gives_other_data():
    frame = compress(DATA)
    for bit in range(8 * len(frame)):
        with suppress(ValueError):
            damaged = (int.from_bytes(frame) ^ 1 << bit).to_bytes(len(frame))
            assert decompress(damaged) == DATA
