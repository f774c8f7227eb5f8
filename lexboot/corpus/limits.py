"""How much a reader accepts. Every limit is well above what the patent offices ship."""

MIB = 2**20

DOCUMENT_BYTES = 128 * MIB  # one record, markup included
CONTAINER_DEPTH = 6  # a gzip of a tar of zips is three deep
ELEMENT_DEPTH = 2048  # of XML; libxml2 sets and enforces it
EXPANSION_RATIO = 200  # bytes unpacked per byte of the file, all layers together...
EXPANSION_ALLOWANCE = 256 * MIB  # ...on top of this many

TOO_LARGE = f"the document is larger than the limit of {DOCUMENT_BYTES // MIB} MiB"


class ExpansionError(Exception):
    """The file unpacks to more than its limit."""


class Budget:
    """The bytes that one file may still unpack to."""

    def __init__(self, file_size: int) -> None:
        self.left = EXPANSION_ALLOWANCE + EXPANSION_RATIO * file_size

    def spend(self, size: int) -> None:
        self.left -= size
        if self.left < 0:
            raise ExpansionError(
                f"the file unpacks to more than the limit of {EXPANSION_RATIO} times its size; "
                "if it is sound, unpack it first"
            )
