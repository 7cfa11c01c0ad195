"""Hide everything in a message that is not prose.

Each span is swapped for one character that Unicode has not assigned, its *token*, from a plane that tells its role.
The later steps then work on ordinary strings, and a model never sees a span's own text.
"""

from collections import Counter
from enum import IntEnum

import regex


class Role(IntEnum):
    """How a span behaves in its sentence. The value is the plane of its tokens."""

    NOUN = 4  # moves as a word does: a mention, inline code, a spoiler
    ADDRESS = 5  # a noun with no closing mark, which text that touched it would change: a URL, @name
    ORNAMENT = 6  # no part of the grammar: an emoji
    OPEN = 7  # starts emphasis or a link's label
    CLOSE = 8
    BREAK = 9  # nothing moves across it: a line's end, a bullet, a block of code


# Each role's tokens, for use inside a pattern's character class.
NOUN, ADDRESS, ORNAMENT, OPEN, CLOSE, BREAK = (f"{chr(role << 16)}-{chr(role << 16 | 0xFFFF)}" for role in Role)
TOKENS = f"{NOUN}{ADDRESS}{ORNAMENT}{OPEN}{CLOSE}{BREAK}"

LAUGHTER = r"(?i:ja++j[ja]++|je++j[je]++|haha[ha]*+|hehe[he]*+)"
_LINE_START = r"[ \t]*+(?:(?:>>>|>|\#{1,3}|-\#|[-*+•]|\d{1,3}[.)])[ ]++)"
# Up to a space or a spoiler's end, with balanced brackets, and without the punctuation that follows it in a sentence.
_URL_CHARACTER = r"(?:[^\s<>()|`\]]|\](?!\()|\|(?!\|)|\([^\s<>()]*+\))"
_URL_REST = rf"""{_URL_CHARACTER}*(?<![.,;:!?*~"'”’»\]。、！？])"""
_DESTINATION = rf"""\]\([ ]?(?:<[^\s<>]++>|{_URL_CHARACTER}++)(?:[ ]"[^"\n]{{0,200}}+")?[ ]?\)"""
_ENDINGS = (
    "com|org|net|edu|gov|io|gg|tv|dev|app|xyz|info|co|uk|mx|ar|cl|br|fr|ru|ly|ai"
    "|txt|pdf|png|jpe?g|gif|mp[34]|zip|rar|exe|jar|json|ya?ml|toml|csv|xlsx?|docx?|html?|py|js|md|log|ini|cfg|sh"
)
_SPAN = regex.compile(
    rf"""
      (?P<BREAK> ```(?s:.+?)``` | (?m:^){_LINE_START}++ | [\p{{Cc}}\p{{Cs}}\p{{Zl}}\p{{Zp}}\ufeff{TOKENS}]++ )
    | (?<![\w.+@-]) (?: (?P<ADDRESS>
          [a-zA-Z][a-zA-Z+-]{{1,20}}+://{_URL_REST} | (?i:www)\.\w{_URL_REST}
        | (?:mailto:)?[\w.+%-]++@[\w-]++(?:\.[\w-]++)++                             # an e-mail address
        | \d{{1,3}}(?:\.\d{{1,3}}){{3}}:\d++                                        # a server and its port
        | (?:[a-zA-Z0-9-]++\.){{1,8}}(?:[a-z]{{2,6}}/{_URL_REST}|(?:{_ENDINGS})\b(?:\.[a-z]{{2}}\b)?)  # site, file
        | [\p{{Latin}}\d]++(?:(?:_++|[*\\])[\p{{Latin}}\d]++)++(?:\.\w++)*+          # snake_case, 2*3
        | [A-Z]:\\[\w\\.-]*\w | \w*+\p{{No}}[\w\p{{No}}]*+                          # a path; m² and ½
        | [@\#]\w(?:[\w.\#-]*\w)? | (?<!\S)(?:~?/|!)[a-z](?:[\w./-]*\w)?            # @name, #channel, /command
      ) | (?P<ORNAMENT>
          (?: [xX]D++ | xd++ | lo++l | lmf?ao++ | rofl | gg(?:[ ]?wp)? | GG | uwu | owo | {LAUGHTER} )\b
        | (?<!\S)(?: [:;=]['-]?(?:[()]++|[DPpOo3v/]) | </?3++ | \^_?\^ | -_- | >[_.]< )(?![^\s.,;!?*|])
        | :[\w+-]{{2,32}}+:(?!\w) | ¯\\++_\(ツ\)\\?_/¯
      ))
    | (?P<ADDRESS> (?i:https?)://{_URL_REST} | @(?:everyone|here) )                 # these work inside a word too
    | (?P<ORNAMENT> <a?:\w++:\d++> | [\#*0-9]\ufe0f?\u20e3
        | (?:[\p{{Extended_Pictographic}}\p{{Regional_Indicator}}\p{{Emoji_Modifier}}\u2500-\u27bf]
             [\u200d\ufe0e\ufe0f\U000e0020-\U000e007f]*+)++ )
    | (?P<NOUN> ``(?s:.+?)``(?!`) | `[^`]++` | </[\w -]{{1,100}}+:\d++> | <[^\s<>|]++> | \{{[\w.:]*+\}} | [{{}}] )
    | (?P<OPEN> \[(?=(?:[^\[\]]|\[[^\[\]]{{0,99}}+\]){{1,999}}+{_DESTINATION}) )
    | (?P<CLOSE> {_DESTINATION} )
    | (?P<mark> (?:[*_]|~~)++ | \\[!-/:-@\[-`{{-~]? | ` )
    """,
    regex.VERBOSE,
)
# Every span holds one of these. Most prose holds none, and this is much quicker to look for.
_SIGN = regex.compile(
    r"""[^\p{L}\p{Nd} .,;?!¿¡'"’“”«»%$()-]|ℹ|\.\w|^(?:[- ]|\d++[.)] )|![a-z]|;['-]?[()DPpOo3v]"""
    r"|[xX]D|xd|lo+l\b|lmf?ao|rofl|\b(?:gg|GG|uwu|owo|[jJhH][aAeE]++[jJhH])"
)


class Mask:
    """A text with its spans hidden."""

    def __init__(self, text: str) -> None:
        self.spans: dict[int, str] = {}  # by the code point of the token
        self._counts: Counter[Role] = Counter()
        self._tokens: dict[tuple[Role, str], str] = {}
        self._unclosed: Counter[str] = Counter()  # how many of each emphasis character are open
        self.text = _SPAN.sub(self._hide, text) if _SIGN.search(text) else text

    def token(self, role: Role, span: str) -> str:
        """Return the token that stands for `span`."""
        if (role, span) not in self._tokens:
            code = role << 16 | self._counts[role]
            self._counts[role] += 1
            self.spans[code], self._tokens[role, span] = span, chr(code)
        return self._tokens[role, span]

    def _hide(self, match: regex.Match[str]) -> str:
        return self.token(Role.__members__.get(match.lastgroup or "") or self._role_of_mark(match), match[0])

    def _role_of_mark(self, match: regex.Match[str]) -> Role:
        """Tell an opening `**` from a closing one by what it touches, or failing that by what is open."""
        mark = match[0]
        before = match.string[match.start() - 1 : match.start()].strip()
        after = match.string[match.end() : match.end() + 1].strip()
        if not before and not after:
            return Role.NOUN
        if not before or not after:
            closes = not after
        elif before.isalnum() != after.isalnum():
            closes = before.isalnum()
        else:
            closes = self._unclosed[mark[0]] > 0
        self._unclosed = self._unclosed - Counter(mark) if closes else self._unclosed + Counter(mark)
        return Role.CLOSE if closes else Role.OPEN
