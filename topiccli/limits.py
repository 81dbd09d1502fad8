"""The stated limits, well above real use. docs/scale.md lists them."""

import zipfile
from typing import IO

from topiccli.errors import InputError
from topiccli.machine import free_memory

DOCUMENT_CHARACTERS = 100_000_000
TERM_CHARACTERS = 200
TABLE_COLUMNS = 16_384
JSON_DEPTH = 100
JSON_VARYING_KEYS = 500
TOPICS = 5_000
TOKENS = 2**31
OFFICE_EXPANDED_BYTES = 2 * 2**30
ARRAYS_EXPANDED_BYTES = 8 * 2**30


def check_expansion(file: IO[bytes], name: str, limit: int) -> None:
    """Refuse a zip container (.npz, .xlsx, .docx) that would expand past the limit."""
    with zipfile.ZipFile(file) as archive:
        size = sum(member.file_size for member in archive.infolist())
    file.seek(0)
    if size > limit:
        raise InputError(f"{name} expands to {size / 2**30:.1f} GB, past the limit of {limit / 2**30:.0f} GB.")


def check_memory(needed: int, job: str, fix: str) -> None:
    """Refuse a job that needs more bytes than are free."""
    if needed < 2**27:  # not worth importing psutil
        return
    free = free_memory()
    if needed > free:
        raise InputError(
            f"{job} needs about {needed / 2**30:.1f} GB, past the limit of the {free / 2**30:.1f} GB "
            f"of memory that is free. {fix}"
        )
