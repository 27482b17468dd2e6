"""A text as its author wrote it, without the markup and escapes of a platform or a tool."""

import html
import re

_TAG = r"<(?:/?(?:{}))(?:\s[^<>]*)?/?>"
BLOCKS = "p|div|blockquote|pre|ul|ol|h[1-6]"
INLINE = "a|span|b|i|u|s|em|strong|code|del|sup|sub|font|img|li"
# A lone <b> or <i> may be the author's own; platforms close their tags.
IS_HTML = re.compile(rf"</({BLOCKS}|{INLINE})>|<br\s*/?>|<img [^<>]*alt=", re.IGNORECASE)
BBCODE = "h[1-3]|b|i|u|strike|spoiler|noparse|url|o?list|quote|code|hr|table|t[rhd]"
IS_BBCODE = re.compile(rf"\[/({BBCODE})\]")
HTML_RULES = [
    (r"""<img [^<>]*?alt=["']?(\[[^\]<>]*\])[^<>]*>""", r"\1"),  # Weibo's emoticons
    (rf"(?:\n\n)?(?:{_TAG.format(BLOCKS)}\s*)+", "\n\n"),
    (_TAG.format("br") + r"|</li>\s*(?=<li)", "\n"),
    (_TAG.format(INLINE), ""),
]
# Steam's reviews.
BBCODE_RULES = [(r"\n?\[\*\]", "\n"), (r"\[/t[hd]\]", " "), (rf"\[/?({BBCODE})(=[^\[\]]*)?\]", "")]
# Characters as R, Excel and JSON write those that they will not store.
CODE = re.compile(r"<U\+(000[0-9A-F]{5}|[0-9A-F]{4})>|_x(00[01][0-9A-F])_|\\u([0-9a-fA-F]{4})")
ENTITY = re.compile(r"&(#\d{1,7}|#[xX][0-9a-fA-F]{1,6}|\w{2,8});")


def plain_text(text: str) -> str:
    for is_marked, rules in ((IS_HTML, HTML_RULES), (IS_BBCODE, BBCODE_RULES)):
        for pattern, replacement in rules if is_marked.search(text) else ():
            text = re.sub(pattern, replacement, text, flags=re.IGNORECASE)
    text = re.sub(r"\A(RT @\S+: )\n+", r"\1", text).replace("[话题]#", "#")  # Xiaohongshu's tags
    text = ENTITY.sub(lambda entity: html.unescape(entity[0]).replace("\xa0", " "), text)
    coded = CODE.sub(lambda code: chr(int(code[code.lastindex or 0], 16)), text)
    try:
        return coded.encode("utf-16", "surrogatepass").decode("utf-16")  # Joins an emoji's halves.
    except UnicodeDecodeError:
        return text
