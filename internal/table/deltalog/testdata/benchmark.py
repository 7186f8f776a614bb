"""delta-rs's side of BenchmarkBesideDeltaRS.

    benchmark.py write FOLDER   makes the two tables
    benchmark.py open TABLE     prints the version, median seconds and peak kilobytes
"""

import json
import os
import re
import statistics
import sys
import time
import uuid
from pathlib import Path

from deltalake import DeltaTable

COMMITS, LOADS, FILES_PER_LOAD, FILES_PER_APPEND = 10_000, 1_000, 1_000, 5
ROUNDS = 7


def commit(version):
    yield {"commitInfo": {"timestamp": version, "operation": "WRITE", "operationParameters": {"mode": "Append"}}}
    if version == 0:
        fields = [{"name": f"c{i}", "type": "long", "nullable": True, "metadata": {}} for i in range(50)]
        yield {"protocol": {"minReaderVersion": 1, "minWriterVersion": 2}}
        yield {"metaData": {
            "id": str(uuid.uuid4()), "format": {"provider": "parquet", "options": {}}, "partitionColumns": ["c0"],
            "schemaString": json.dumps({"type": "struct", "fields": fields}), "configuration": {},
        }}
    for i in range(FILES_PER_LOAD if version < LOADS else FILES_PER_APPEND):
        stats = f'{{"numRecords":{i},"minValues":{{"c1":{i}}},"maxValues":{{"c1":{i + version}}},"nullCount":{{"c1":0}}}}'
        yield {"add": {
            "path": f"c0={version}/part-{uuid.uuid4()}.parquet", "partitionValues": {"c0": str(version)},
            "size": 1 + i, "modificationTime": version, "dataChange": True, "stats": stats,
        }}


def write(folder):
    """A million files are loaded and checkpointed; small appends follow. One table is checkpointed again."""
    early, late = Path(folder, "9000-commits-after", "_delta_log"), Path(folder, "checkpoint-at-end", "_delta_log")
    early.mkdir(parents=True)
    late.mkdir(parents=True)
    for version in range(COMMITS):
        lines = (json.dumps(action, separators=(",", ":")) + "\n" for action in commit(version))
        (early / f"{version:020}.json").write_text("".join(lines))
        if version == LOADS - 1:
            DeltaTable(early.parent).create_checkpoint()
    for file in early.glob("0*"):
        os.link(file, late / file.name)
    DeltaTable(late.parent).create_checkpoint()


def open_table(folder):
    seconds = []
    for _ in range(ROUNDS):
        start = time.perf_counter()
        table = DeltaTable(folder, without_files=True)
        table.schema()
        seconds.append(time.perf_counter() - start)
    peak = re.search(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text())[1]
    print(table.version(), statistics.median(seconds), peak)


{"write": write, "open": open_table}[sys.argv[1]](sys.argv[2])
