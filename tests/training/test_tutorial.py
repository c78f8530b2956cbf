import json
import re
import shutil
from pathlib import Path

from aspectra.data_scripts.label_files import read_labels

ROOT = Path(__file__).parents[2]

# The commands share one process, which imports PyTorch once.
READER = r"""
import re, shlex, sys
from pathlib import Path
from aspectra.cli.app import main
for language, code in re.findall(r"```(sh|python)\n(.*?)```", Path(sys.argv[1]).read_text("utf-8"), re.DOTALL):
    if language == "python":
        exec(code, {})
        continue
    for line in code.replace("\\\n", "").splitlines():
        program, *arguments = shlex.split(line, comments=True)
        assert program == "aspectra", line
        try:
            main(arguments)
        except SystemExit as end:
            assert not end.code, (line, end.code)
"""


def test_the_tutorial_runs_from_start_to_end(run_with_hub, tmp_path):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    hub = run_with_hub(tmp_path, "-c", READER, ROOT / "docs" / "tutorial.md")
    assert re.search(r"Dev F1: \S+ \(before: \S+\), 95% interval .* from 30 texts", hub.done.stderr)
    assert len(read_labels(tmp_path / "draft.xlsx")) == 50
    assert "model.onnx" in hub.repos["user/restaurant-triplets"]
    assert "'aspect': 'soup'" in hub.done.stdout.splitlines()[-1]
    rows = [json.loads(line) for line in (tmp_path / "points.jsonl").read_text(encoding="utf-8").splitlines()]
    assert len({row["row"] for row in rows}) > 60


def test_the_python_example_is_the_one_in_the_docs():
    code = (ROOT / "examples" / "fine_tune.py").read_text().split('"""')[-1].strip()
    assert code in (ROOT / "docs" / "training.md").read_text(encoding="utf-8")
