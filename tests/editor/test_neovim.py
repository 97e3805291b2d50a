"""Neovim, set up by the one line that the manual gives, uses each feature."""

import json
import os
import subprocess
from pathlib import Path

from wire import PATIENCE, SCENC

HERE = Path(__file__).resolve().parent


def test_neovim_uses_each_feature(teahouse, tmp_path):
    (tmp_path / "scenc").symlink_to(SCENC)
    (tmp_path / "init.lua").write_text(f"dofile([[{HERE.parent.parent}/editors/neovim/scenc.lua]])\n")
    homes = {f"XDG_{kind}_HOME": str(tmp_path) for kind in ("CACHE", "CONFIG", "DATA", "STATE")}
    environment = os.environ | homes | {"PATH": f"{tmp_path}:{os.environ['PATH']}", "SEEN": str(tmp_path / "seen")}
    command = ["nvim", "--headless", "-n", "-u", tmp_path / "init.lua", "-c", f"lua dofile([[{HERE}/neovim.lua]])"]
    subprocess.run(command, cwd=teahouse, env=environment, stdin=subprocess.DEVNULL, timeout=2 * PATIENCE, check=True)

    seen = json.loads((tmp_path / "seen").read_text())
    assert "failure" not in seen, seen["failure"]
    assert (seen["filetype"], seen["marked"], seen["completion"]) == ("scenc", "blak", ["green", "black"])
    assert '请🙏给"Ann"倒红茶' in seen["hover"]
    assert [(file, line[:4]) for file, line in seen["definitions"]] == [
        (file, "pour") for file in ("contract.scn", "en.yaml", "zh.yaml")
    ]
    assert seen["outline"] == ["two-cups", "asked"]
    assert seen["hints"][1] == 'sign: "茶🍵" -> "你好😀"'
    assert [line[:6] for _, line in seen["references"]] == ["notice"] * 4
    assert seen["base"] == [["scenarios.scn", "two-cups {"]]

    book = (teahouse / "templates/zh.yaml").read_text()
    assert "挂出🪧{{ banner }}" in book and 'quiet: "TODO quiet"' in book
    subprocess.run([SCENC, "fmt", "--check", teahouse / "scenarios.scn"], check=True)
    subprocess.run([SCENC, "check", teahouse], check=True)
