import csv
import json
from itertools import product
from unittest.mock import patch
from urllib.parse import parse_qsl, urlencode

import pytest
from docutils import nodes
from myst_nb.core.render import MimeData
from rolltwice_book.explorers import KeepData, make_live
from saved_links import SAVED_LINKS

from rolltwice import DiceError, d, disadvantage, explorers
from rolltwice.display import words
from rolltwice.explorers.engine import Buttons, Memory, Menu, Note, Slider, Table, Text, View
from rolltwice.explorers.engine import explorer as make_explorer
from rolltwice.explorers.engine.explorer import MIME_TYPE
from rolltwice.stopping import roll_or_cash


def corners(control):
    if isinstance(control, Slider):
        return [str(control.values[0]), str(control.values[-1])]
    if isinstance(control, Menu):
        return [next(iter(control.options)), list(control.options)[-1]]
    if isinstance(control, Buttons):
        letters = "".join(control.options)
        return ["", letters, letters[::-1], *(letter * 200 for letter in letters[:2])]
    return [control.default] if isinstance(control, Memory) else [control.default, "0", "-d4"]


def view_of(explorer, **settings):
    return explorer.view({name: str(value) for name, value in settings.items()})


@pytest.mark.parametrize("name", explorers.ALL)
def test_every_corner_gives_a_result_or_blames_typed_text(name):
    explorer = explorers.ALL[name]
    typed = [key for key, control in explorer.controls.items() if isinstance(control, Text)]
    every = list(product(*map(corners, explorer.controls.values())))
    for values in every[:: len(every) // 101 + 1]:
        settings = dict(zip(explorer.controls, values))
        reply = explorer.answer({"kind": "view", "settings": settings})
        retyped = any(settings[key] != explorer.defaults[key] for key in typed)
        assert reply["parts"]["sentence"] and (retyped or not reply["troubled"]), settings
        json.dumps(reply, allow_nan=False)
        version = len(explorer.upgrades) + 1
        link = urlencode({"explorer": name, **reply["settings"], "v": version})
        assert explorer.open(link) == reply["settings"]
        # What it asks the controls to move to gives the same result again.
        assert explorer.view(reply["settings"]).sentence == explorer.view(settings).sentence
    assert "<svg" in explorer.html("one")


@pytest.mark.parametrize(("link", "settings", "answers"), SAVED_LINKS)
def test_saved_links_open_whole(link, settings, answers):
    explorer = explorers.ALL[link.partition("&")[0]]
    opened = explorer.open(f"?explorer={link}&utm_source=forum")
    assert opened == dict(parse_qsl(settings, keep_blank_values=True))
    assert [answer for answer in answers if answer not in explorer.view(opened).sentence] == []
    assert not all(answer in explorer.view({}).sentence for answer in answers)


def test_every_explorer_has_a_saved_link():
    assert {link.partition("&")[0] for link, *_ in SAVED_LINKS} == set(explorers.ALL)


@pytest.mark.parametrize(
    "query",
    [
        "dice=3&sides=1",
        "dice=3&v=1",
        "dice=3&sides=6&v=2",
        "dice=x&sides=6&v=1",
        "dice=99&sides=6&v=1",
    ],
)
def test_mangled_links_are_refused(query):
    with pytest.raises(DiceError):
        explorers.dice_sums.open(f"explorer=dice_sums&{query}")


@make_explorer(
    "<i>",
    upgrades=[lambda old: {"fee": str(int(old["tenths"]) / 10)}, lambda old: old | {"tool": "a"}],
    fee=Text("<i>", "1", examples={"<i>": {"fee": '"><i>'}}),
    tool=Menu("Tool", {"a": "<i>", "b": "b"}, "b"),
)
def echo(fee, tool):
    table = Table([fee], [[fee, -3]], fee, folded=True)
    note = Note(fee, fee == "bad", fee, [(fee, {"fee": fee})], fee)
    return View(
        None, fee, [fee], [table], [], {"fee": [note]}, scores={fee: fee}, csv=lambda: [table]
    )


def test_a_link_goes_through_each_later_upgrade():
    for old in ("tenths=15&v=1", "fee=1.5&v=2", "fee=1.5&tool=a&v=3"):
        assert echo.open(f"explorer=echo&{old}") == {"fee": "1.5", "tool": "a"}
    for damaged in ("tenths=x&v=1", "v=1", "fee=1.5&v=3", "fee=1.5&tool=a&v=4"):
        with pytest.raises(DiceError):
            echo.open(f"explorer=echo&{damaged}")


def test_a_link_to_refused_text_opens_with_that_text():
    opened = echo.open(f"explorer=echo&fee={'9' * 2001}&tool=a&v=3")
    assert "at most 2,000" in echo.view(opened).problems[0]


def test_text_stays_text():
    assert "<i>" not in echo.starting_at(fee='"><i>').html("one")


def test_a_csv_holds_no_formula_and_is_never_partial():
    text = echo.answer({"kind": "csv", "settings": {"fee": "=1+1"}})["csv"]
    assert list(csv.reader(text.splitlines())) == [["'=1+1"], ["'=1+1"], ["'=1+1", "-3"]]
    assert "Mend" in echo.answer({"kind": "csv", "settings": {"fee": "bad"}})["refused"]


def test_starting_elsewhere():
    assert "3d6" in repr(explorers.dice_sums.starting_at(dice=3))
    with pytest.raises(DiceError, match="dice, sides"):
        explorers.dice_sums.starting_at(rolls=3)
    with pytest.raises(DiceError, match="bad"):
        echo.starting_at(fee="bad")


def test_the_build_shows_an_explorer_where_its_cell_started_it():
    with patch("rolltwice.explorers.engine.notebook.display") as display:
        explorers.collapse.starting_at(show="chances")._ipython_display_()
    data = MimeData(MIME_TYPE, display.call_args_list[0].args[0][MIME_TYPE])
    form = nodes.container("", *KeepData.handle_mime(None, data, False), mime_type=MIME_TYPE)
    output = nodes.container("", nodes.container("", form, nb_element="mime_bundle"))
    make_live(None, page := nodes.container("", nodes.container("", output)))
    assert 'value="chances" selected' in page.astext() and "mark-rect" in page.astext()


def test_a_slider_is_held_to_its_cap():
    reply = explorers.advantage_odds.answer({"kind": "view", "settings": {"sides": "6"}})
    assert (reply["settings"]["target"], reply["caps"]) == ("6", {"target": 6})


def test_double_dice_scores_a_mistake():
    # Game 1 opens with a 3. Cashing it, then rolling, earns 3 + R_98 where R_99 was to be had.
    values = [roll_or_cash(disadvantage(d(20)), t).value for t in (98, 99)]
    said = {key: view_of(explorers.double_dice, pressed=key).sentence for key in "cer"}
    assert f"gave up {words.decimal(values[1] - 3 - values[0], 2)} against best play" in said["c"]
    assert f"from move 2 gave up {words.decimal(values[1] - 3 * 99, 2)}" in said["e"]
    assert "was a best move" in said["r"]


@pytest.mark.parametrize(
    "away", [{"moves": "2"}, {"moves": "99"}, {"game": "7"}, {"game": "7", "pressed": "rr"}]
)
def test_a_game_outlasts_a_nudge(away):
    game = explorers.double_dice
    before = view_of(game, pressed="rrcc")
    nudged = game.view(before.settings | away)
    assert nudged.sentence != before.sentence
    assert game.view(nudged.settings | {"moves": "100", "game": "1"}).sentence == before.sentence


def test_undo_takes_back_a_move_or_a_new_game():
    said = view_of(explorers.double_dice, pressed="rc").sentence
    for detour in ("rcru", "rceu", "rcnu", "rcnruu"):
        assert view_of(explorers.double_dice, pressed=detour).sentence == said
    assert view_of(explorers.double_dice, pressed="rcn").settings["game"] == "2"
    assert view_of(explorers.double_dice, pressed="e").disabled == "rce"


def test_throws_carry_on_the_same_run():
    few, more = (view_of(explorers.simulation, throws=0, pressed=p) for p in ("aaa", "b"))
    assert [die.face for die in few.dice] == [die.face for die in more.dice][:3]
    assert view_of(explorers.simulation, pressed="d" * 30).settings["throws"] == "20000"


def test_each_tread_of_the_thresholds_holds_only_its_own_moves():
    game = roll_or_cash(disadvantage(d(20)), 100)
    treads = view_of(explorers.thresholds).chart["datasets"]["treads"]
    for left in range(1, 100):
        (tread,) = (row for row in treads if row["from"] < left < row["to"])
        assert tread["is"] == {"keep at least": str(game.threshold(left))}


@pytest.mark.parametrize(("roll", "advice"), [("0", "such as 2d6"), ("d6-3", "max(0, …)")])
def test_damage_that_may_never_fell_is_refused_in_notation(roll, advice):
    assert advice in explorers.hits_to_fell.view({"roll": roll}).problems[0]
