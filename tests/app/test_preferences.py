from recomposer_app.preferences import Preferences


def test_values_keep_their_types_and_damage_gives_the_default(qapp, tmp_path):
    path = tmp_path / "settings.ini"
    path.write_text("[General]\nbroken={\nwrong=true\n")
    preferences = Preferences(path)
    preferences.set("recent", ["a, b.jpg"])
    preferences.sync()
    again = Preferences(path)
    assert again.get("recent", []) == ["a, b.jpg"]
    assert (again.get("broken", 1), again.get("wrong", "x"), again.get("missing", 2.0)) == (1, "x", 2.0)
