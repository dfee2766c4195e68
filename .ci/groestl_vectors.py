#!/usr/bin/env python3
"""Checks Grøstl, on each kernel, against known answers that are kept outside the repository.

Usage: groestl_vectors.py FOLDER, where FOLDER holds groestl-224.json, -256, -384 and -512.
"""

import json
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
PROGRAM = [
    "cargo",
    "run",
    "--quiet",
    "--release",
    "-p",
    "hashloom-native",
    "--example",
    "groestl_lines",
]


def cases(folder: Path) -> Iterator[tuple[str, str]]:
    """Each request to the program, and the answer that it must give."""
    for size in (224, 256, 384, 512):
        file = json.loads((folder / f"groestl-{size}.json").read_text(encoding="utf-8"))
        for case in file["digest"]:
            bits = case.get("bits", 4 * len(case["message"]))
            yield f"digest {size} {case['message']} {bits}", case["output"]
        for case in file["hmac"]:
            yield f"hmac {size} {case['message']} {case['key']}", case["output"]


def main() -> int:
    if len(sys.argv) != 2:
        print(__doc__, file=sys.stderr)
        return 2
    known = list(cases(Path(sys.argv[1])))
    requests = "".join(f"{request}\n" for request, _ in known)
    run = subprocess.run(
        PROGRAM, cwd=ROOT, input=requests, stdout=subprocess.PIPE, text=True, check=True
    )
    wrong = [
        request
        for (request, expected), answers in zip(
            known, run.stdout.splitlines(), strict=True
        )
        if set(answers.split()) != {expected}
    ]
    for request in wrong:
        print(f"wrong answer to: {request}", file=sys.stderr)
    print(f"{len(known) - len(wrong)} of {len(known)} Grøstl answers hold")
    return 1 if wrong or not known else 0


if __name__ == "__main__":
    sys.exit(main())
