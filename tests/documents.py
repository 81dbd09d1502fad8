"""Reading documents without the command line, and texts to save in every format."""

import runpy
from pathlib import Path

from hypothesis import HealthCheck, settings

from topiccli.runtime.processes import Workers
from topiccli.sources import reading
from topiccli.sources.document import ReadOptions

SAMPLES = runpy.run_path(str(Path(__file__).parents[1] / "benchmarks" / "readers_data.py"))
SAVE = SAMPLES["ARTICLES"] | SAMPLES["TABLES"]
PARAGRAPH = (
    "週末は家族で高原のキャンプ場へ出かけ、焚き火を囲んで夕食を作りました。夜は冷え込みましたが、"
    "電気毛布のおかげで朝までよく眠れました。翌日は近くの温泉に寄り、道の駅で野菜を買って帰りました。"
)
TEXTS = [f"高原の週末\n{PARAGRAPH}", '売上は前年を上回った。\n「好調」と"店長"は言う, とのことだ。']
ROWS = [["id", "地域", "text"], ["007", "東北", TEXTS[0]], ["008", "関東", TEXTS[1]], ["009", "関東", ""]]
CLEAN = {kind: save(TEXTS[0] if kind in SAMPLES["ARTICLES"] else ROWS) for kind, save in SAVE.items()}
ENCODINGS = ["utf-8", "utf-8-sig", "cp932", "euc_jp", "iso2022_jp", "utf-16"]
SEEDED = settings(
    derandomize=True, database=None, deadline=None, max_examples=40, suppress_health_check=list(HealthCheck)
)


def write(name, content):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Path(name).write_bytes(content.encode() if isinstance(content, str) else content)
    return name


def read(*inputs, **options):
    return list(reading.read_documents(inputs, ReadOptions(**options), Workers()))


def texts(*inputs, **options):
    return [document.text for document in read(*inputs, **options)]


def ids(*inputs, **options):
    return [document.id for document in read(*inputs, **options)]
