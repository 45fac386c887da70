#!/usr/bin/env python3
"""Runs the group "reach" of ../shared/scenarios.py on a binary, with one correction.

That group expects a word about nearly every sample whose schema has a list of tolerations. Karmada's
propagation policies are among them, but theirs are for taints on clusters, which must draw no word.
"""
import sys
from pathlib import Path

sys.dont_write_bytecode = True
sys.path.insert(0, str(Path(__file__).resolve().parents[2] / "shared"))
import scenarios  # noqa: E402

binary = str(Path(sys.argv[1]).resolve())
samples = scenarios.placing_samples()
policies = [case for case in samples if case[0]["apiVersion"].startswith("policy.karmada.io/")]
scenarios.placing_samples = lambda: [case for case in samples if case not in policies]


def cluster_tolerations_stay_quiet():
    got = scenarios.census(binary, policies, "--infer")
    scenarios.expect(policies and got["silent"] == len(policies), f"of {len(policies)}: {got}")


sys.exit(scenarios.tally([*scenarios.group(binary, "reach"), ("cluster tolerations stay quiet", cluster_tolerations_stay_quiet)]))
