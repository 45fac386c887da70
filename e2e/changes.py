#!/usr/bin/env python3
"""Runs the group "changes" of ../shared/scenarios.py on a binary, with one correction.

One step has a comma in an unquoted command inside braces. YAML ends the command there, and reads the
rest, with the file's name, as a key. The step then runs on no input, which rightly draws a warning.
"""
import sys
from pathlib import Path

sys.dont_write_bytecode = True
shared = Path(__file__).resolve().parents[2] / "shared"
sys.path.insert(0, str(shared))
import scenarios  # noqa: E402

cases = scenarios.yaml.safe_load((shared / "cases/scenarios/changes.yaml").read_text())
for case in cases:
    for step in case["steps"]:
        for rest in [key for key in step if " " in key]:
            del step[rest]
            step["run"] += "," + rest

sys.exit(scenarios.tally(scenarios.scenarios(str(Path(sys.argv[1]).resolve()), cases)))
