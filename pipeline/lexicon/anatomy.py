"""The organs in which tumours arise, and the sites that are part of them."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any

from ocpipe.pipeline.yaml_files import read_yaml


@dataclass(frozen=True)
class Organ:
    """A primary site of tumors.csv. organs.yaml explains the fields. `concept` is its code in the lexicon."""

    name: str
    concept: str = field(compare=False, repr=False)
    region: str = field(compare=False, repr=False)
    sides: str | None = field(default=None, compare=False, repr=False)
    common_metastasis_site: bool = field(default=False, compare=False, repr=False)
    lies_against: tuple[str, ...] = field(default=(), compare=False, repr=False)
    spreads_to: tuple[str, ...] = field(default=(), compare=False, repr=False)
    stage_iv_is_distant: bool = field(default=False, compare=False, repr=False)
    gives_way_to: str | None = field(default=None, compare=False, repr=False)
    typical_histologies: tuple[str, ...] = field(default=(), compare=False, repr=False)
    histologies: Mapping[str, str] = field(default_factory=dict, compare=False, repr=False)
    subsites: Mapping[str, str] = field(default_factory=dict, compare=False, repr=False)

    @property
    def site(self) -> "Site":
        """The whole organ as a site."""
        from ocpipe.pipeline.lexicon.meanings import BUILT_IN  # which imports this module

        return BUILT_IN.of_code(self.concept).site or Site(self.concept, self.name, self)


@dataclass(frozen=True)
class Site:
    """An organ or a part of one. `side` is set where the name holds it, as in "right upper lobe".

    `code` is its NCI Thesaurus code, or that of the smallest site around it that has one. `codes` are those to try in
    a crosswalk, the most specific first. `within` has the lexicon's codes of itself and of the sites around it.
    """

    concept: str
    name: str = field(compare=False, repr=False)
    organ: Organ = field(compare=False, repr=False)
    side: str = field(default="", compare=False, repr=False)
    code: str = field(default="", compare=False, repr=False)
    codes: tuple[str, ...] = field(default=(), compare=False, repr=False)
    within: tuple[str, ...] = field(default=(), compare=False, repr=False)


@cache
def organs() -> dict[str, Organ]:
    """The built-in organs by name."""
    return {name: _organ(name, entry) for name, entry in read_yaml(Path(__file__).with_name("organs.yaml")).items()}


def organ_named(name: str) -> Organ:
    return organs()[name]


def _organ(name: str, entry: Mapping[str, Any]) -> Organ:
    fields: dict[str, Any] = {key: tuple(value) if isinstance(value, list) else value for key, value in entry.items()}
    slug, region = fields.pop("site", name.replace(" ", "-")), fields.pop("region", name)
    fields["histologies"] = dict(fields.get("histologies", {}))
    fields["subsites"] = {f"site:{general}": f"site:{part}" for general, part in fields.get("subsites", {}).items()}
    return Organ(name, f"site:{slug}", region, **fields)
