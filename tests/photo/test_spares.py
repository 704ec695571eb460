import numpy as np

from engine.photo.spares import Spares


def address(array):
    return array.ctypes.data


def test_memory_is_handed_on_only_once_its_array_is_dropped():
    spares = Spares()
    first = spares.empty((40, 60, 3), np.uint8)
    held, place = first.data, address(first)
    del first
    second = spares.empty((40, 60, 3), np.uint8)
    assert address(second) != place
    del held
    turned = spares.empty((60, 40, 3), np.uint8)
    assert (address(turned), turned.shape) == (place, (60, 40, 3))


def test_another_size_gets_memory_of_its_own():
    spares = Spares()
    spares.empty((40, 60, 3), np.uint8)
    deep = spares.empty((40, 60, 3), np.uint16)
    assert (deep.shape, deep.dtype) == ((40, 60, 3), np.uint16)
