"""The choices that settings and flags accept. Free of heavy imports, since --help reads it."""

from typing import Literal

Tagger = Literal["fast", "stanza"]
Section = Literal["abstract", "claims"]
Family = Literal["coordination", "general", "syntactic-head", "syntactic-mwe", "window", "features"]
Method = Literal["combined", "basilisk-c", "basilisk-g", "basilisk-ls-head", "basilisk-ls-mwe", "riloff-shepherd"]
Engine = Literal["auto", "spark", "memory"]

FAMILY_OF: dict[Method, Family] = {
    "combined": "features",
    "basilisk-c": "coordination",
    "basilisk-g": "general",
    "basilisk-ls-head": "syntactic-head",
    "basilisk-ls-mwe": "syntactic-mwe",
    "riloff-shepherd": "window",
}
