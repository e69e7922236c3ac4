"""What a model was asked for: its preset, its settings, and the resources that it may use."""

from collections.abc import Iterable, Mapping
from dataclasses import asdict, dataclass, fields, replace
from inspect import Parameter, Signature
from typing import Any

from gensim_pu._utils.threads import resolve_workers
from gensim_pu._utils.validation import check_flag, without_none
from gensim_pu.corpus import EncodedText
from gensim_pu.model.arguments import check_leftovers
from gensim_pu.settings import PRESETS, Settings, check_suits_bags, check_suits_contexts
from gensim_pu.training.memory import parse_bytes
from gensim_pu.training.workspace import Resources

SETTING_NAMES = tuple(field.name for field in fields(Settings))
PARAMETER_NAMES = (*SETTING_NAMES, "shrink_windows", "workers", "max_memory", "progress")


@dataclass(frozen=True)
class Parameters:
    """`explicit` names the settings that the user gave, as opposed to defaults."""

    preset: str | None
    settings: Settings
    explicit: frozenset[str] = frozenset()
    resources: Resources = Resources()

    @classmethod
    def of(
        cls, given: Mapping[str, Any], caller: str, own_names: Iterable[str] = ()
    ) -> "Parameters":
        """From keyword arguments, where None is left out. Word2Vec's other ones get advice."""
        names = "preset", *PARAMETER_NAMES
        unknown = {name: value for name, value in given.items() if name not in names}
        check_leftovers(unknown, caller, [*names, *own_names])
        given = without_none(**given)
        if "shrink_windows" in given and "window_weight" in given:
            raise TypeError("shrink_windows is another way to set window_weight; pass only one")
        parameters = cls(given.get("preset"), Settings.resolve(given.get("preset")))
        for name in PARAMETER_NAMES:
            if name in given:
                parameters = parameters.with_value(name, given[name])
        return parameters

    def with_value(self, name: str, value: Any) -> "Parameters":
        if name == "shrink_windows":
            name, value = "window_weight", "linear" if check_flag(name, value) else "uniform"
        if name in SETTING_NAMES:
            settings = replace(self.settings, **{name: value})
            return replace(self, settings=settings, explicit=self.explicit | {name})
        if name == "workers":
            # "Every core" is worked out again on the machine that loads the model.
            value = None if value in (None, -1) else resolve_workers(value)
        elif name == "max_memory":
            value = parse_bytes(value)
        else:
            value = check_flag(name, value)
        return replace(self, resources=replace(self.resources, **{name: value}))

    def settings_for(self, text: EncodedText) -> Settings:
        """Bags of words have the window alone, and refuse a setting that needs word order."""
        if text.ordered:
            check_suits_contexts(self.settings, self.explicit)
            return self.settings
        given = {name: getattr(self.settings, name) for name in self.explicit}
        check_suits_bags({**given, "preset": self.preset})
        return replace(self.settings, contexts=("window",))

    def to_state(self) -> dict[str, Any]:
        return {
            "preset": self.preset,
            "settings": asdict(self.settings),
            "explicit": sorted(self.explicit),
            "resources": asdict(self.resources),
        }

    @classmethod
    def from_state(cls, state: dict[str, Any]) -> "Parameters":
        settings, resources = Settings(**state["settings"]), Resources(**state["resources"])
        return cls(state["preset"], settings, frozenset(state["explicit"]), resources)


def with_parameters(signature: Signature) -> Signature:
    """The signature with a keyword for each parameter that it leaves to its `**arguments`."""
    *named, rest = signature.parameters.values()
    defaults = asdict(Settings()) | asdict(Resources())
    # None stands for the default where a preset has another.
    for preset in PRESETS.values():
        defaults.update(dict.fromkeys(preset))
    keywords = [
        Parameter(name, Parameter.KEYWORD_ONLY, default=defaults.get(name))
        for name in PARAMETER_NAMES
        if name not in signature.parameters
    ]
    return signature.replace(parameters=[*named, *keywords, rest])
