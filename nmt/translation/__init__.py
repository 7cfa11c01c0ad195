"""Translation of chat text: protect markup, split sentences, detect, route, decode, check, restore."""

from nmt.translation.results import Refusal, Translation
from nmt.translation.translator import Translator, translate

__all__ = ["Refusal", "Translation", "Translator", "translate"]
