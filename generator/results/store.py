"""The results folder: immutable, checksummed blocks of answers.

Every question has a series of answers (sample 0, sample 1, …). A block holds a run of them, in
`FOLDER/KEY.START-STOP.json.gz`. Gzip keeps git from converting line ends or merging blocks.
"""

import gzip
import json
import re
import zlib
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path

import psutil

from generator.basics.files import PARTIAL, write_atomically
from generator.basics.keys import digest
from generator.errors import NokenError
from generator.model.identity import Provenance

FORMAT_VERSION = 1
BLOCK_NAME = re.compile(r"([0-9a-f]{24})\.(\d+)-(\d+)\.json\.gz")


@dataclass(frozen=True, order=True)
class Address:
    """Where answers `start` to `stop` of one question are kept."""

    folder: str
    key: str
    start: int
    stop: int

    def __str__(self) -> str:
        return f"{self.folder}/{self.key}.{self.start}-{self.stop}.json.gz"


@dataclass(frozen=True)
class Block:
    items: list[object]  # answers, as JSON
    provenance: Provenance


def refuse_newer(version: int, path: Path) -> None:
    if version > FORMAT_VERSION:
        raise NokenError(
            f"is in format {version}, newer than this Noken's {FORMAT_VERSION}.",
            "Upgrade Noken. The results were left as they are.",
            path,
        )


class Store:
    def __init__(self, root: Path) -> None:
        self.root = root
        self._blocks: dict[Address, Block] = {}
        self._index: dict[str, list[Address]] = {}
        self.scan()

    def scan(self) -> None:
        """List the folder again, to see blocks that were written since."""
        index = defaultdict(list)
        for path in self.root.glob("*/*.json.gz"):
            if match := BLOCK_NAME.fullmatch(path.name):
                key, start, stop = match.groups()
                index[key].append(Address(path.parent.name, key, int(start), int(stop)))
        self._index = {key: sorted(found) for key, found in index.items()}

    def path(self, address: Address) -> Path:
        return self.root / str(address)

    def addresses(self, key: str | None = None) -> list[Address]:
        """The blocks of one question, or of all, whether sound or not."""
        if key is None:
            return sorted(address for found in self._index.values() for address in found)
        return self._index.get(key, [])

    def read(self, address: Address) -> Block | None:
        """The block, or None if it is truncated, conflicted or altered."""
        if address not in self._blocks:
            path = self.path(address)
            try:
                record = json.loads(gzip.decompress(path.read_bytes()))
                refuse_newer(record["format_version"], path)
                block = Block(record["items"], record["provenance"])
                if record["checksum"] != _checksum(address, block):
                    return None
            except NokenError:
                raise
            except (gzip.BadGzipFile, EOFError, zlib.error, ValueError, KeyError, TypeError):
                return None
            self._blocks[address] = block
        return self._blocks[address]

    def write(self, address: Address, block: Block) -> None:
        # The checksum must be that of what is read back, in which every key is a string.
        block = Block(**json.loads(json.dumps(vars(block))))
        record = {
            "format_version": FORMAT_VERSION,
            "provenance": block.provenance,
            "checksum": _checksum(address, block),
            "items": block.items,
        }
        text = json.dumps(record, separators=(",", ":"), allow_nan=False)
        write_atomically(self.path(address), gzip.compress(text.encode(), mtime=0))
        self._blocks.pop(address, None)

    def sweep(self) -> None:
        """Remove the half-written files of builds that were killed."""
        for path in self.root.rglob(f".*{PARTIAL}"):
            writer = path.stem.rpartition(".")[2]  # a process id, unless the file is not Noken's
            if writer.isdecimal() and not psutil.pid_exists(int(writer)):
                path.unlink(missing_ok=True)

    def forget(self) -> None:
        """Drop the blocks held in memory."""
        self._blocks.clear()


def _checksum(address: Address, block: Block) -> str:
    return digest([str(address), block.provenance, block.items])
