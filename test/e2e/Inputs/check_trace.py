"""Checks the traces that trace_and_dump.c and its child leave."""
import json
import sys

backend, *files = sys.argv[1:]
parent, child = (json.load(open(name, encoding="utf-8"))[1:] for name in files)


def of_kind(kind):
    return [event for event in parent if event["cat"] == kind]


launch = of_kind("launch")[0]
assert launch["args"]["file"] == 'some/we"ird\ufffd.c', launch
assert launch["args"]["line"] == 7 and launch["args"]["device"].startswith(backend), launch
assert of_kind("compile") and len(of_kind("kernel")) == 1
for step in of_kind("compile") + of_kind("transfer") + of_kind("kernel"):
    assert launch["ts"] <= step["ts"] <= launch["ts"] + launch["dur"], step
    assert step["tid"] == launch["tid"] and step["args"]["line"] == 7, step
for way in ("bytes_up", "bytes_down"):
    moved = sum(step["args"].get(way, 0) for step in of_kind("transfer"))
    assert moved == launch["args"].get(way, 0) == (0 if backend == "cpu" else 400), way
assert "overruns the length of 'a'" in parent[-1]["args"]["reason"], parent[-1]
assert [event["cat"] for event in child] == ["pragma"] and child[0]["pid"] != launch["pid"]
