import threading

import pytest

from engine import DeviceError, Recomposer


@pytest.fixture
def used(monkeypatch):
    used = []

    def use(recomposer, device):
        assert threading.current_thread() is not threading.main_thread()
        if device == "cuda":
            raise DeviceError("There is no CUDA GPU")
        used.append(device)

    monkeypatch.setattr(Recomposer, "use", use)
    return used


def choose(user, caption):
    user.window.menus.actions[caption].trigger()
    user.wait()


def test_a_choice_is_remembered_and_one_that_fails_is_not(used, editing):
    choose(editing, "CPU")
    choose(editing, "CUDA")
    assert "no CUDA GPU" in editing.notices and editing.window.menus.actions["CPU"].isChecked()
    assert not editing.window.menus.actions["CUDA"].isChecked() and editing.window.statusBar().device.text() == "CPU"
    editing.device = "auto"
    editing.restart()
    assert used == ["cpu"] * 3


def test_a_fall_back_to_the_cpu_is_told_once(editing, monkeypatch):
    monkeypatch.setattr(Recomposer, "device_trouble", "The GPU ran out of memory.")
    editing.press("Alt+4")
    assert "ran out of memory" in editing.notices
    editing.press("Esc", "Alt+3")
    assert not editing.notices
