"""German and Dutch."""

from hubbub_udfs.text.languages.record import Language

GERMAN = Language(
    number=5,
    code="de",
    name="German",
    aliases=("deu", "ger", "german", "deutsch"),
    correlatives=("und", "auch", "sowie"),
    adversatives=("aber", "jedoch", "sondern", "allerdings"),
    sales_talk=(
        r"\b(jetzt (kaufen|bestellen|anmelden|mitmachen|sichern)|hier klicken|mit dem code"
        r"|(folgen|rt) (und|\+|&amp;|&) gewinnen)"
    ),
    locatives=("in", "nach", "aus"),
    stemmer="german",
    inflections=("e>", "n>", "en>", "er>", "ern>", "s>", "es>", "em>", "nen>", "se>", "en>um"),
    capitalises_nouns=True,
    writes_compounds=True,
)

DUTCH = Language(
    number=7,
    code="nl",
    name="Dutch",
    aliases=("nld", "dut", "dutch", "nederlands"),
    correlatives=("en", "ook"),
    adversatives=("maar", "echter", "hoewel"),
    sales_talk=(
        r"\b((koop|bestel) nu|klik hier|maak kans op|gratis verzending|gebruik de code"
        r"|(volg|rt) (en|\+|&amp;|&) win)"
    ),
    locatives=("in", "naar", "uit"),
    stemmer="dutch",
    inflections=("s>", "n>", "en>", "e>", "zen>s", "ven>f", "eren>", "heden>heid"),
    writes_compounds=True,
)
