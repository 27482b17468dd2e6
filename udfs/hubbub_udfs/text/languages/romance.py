"""Spanish, Portuguese, French and Italian."""

from hubbub_udfs.text.languages.record import Language

SPANISH = Language(
    number=2,
    code="es",
    name="Spanish",
    aliases=("spa", "spanish", "español"),
    correlatives=("y", "e", "también", "además"),
    adversatives=("pero", "aunque", "sino"),
    sales_talk=(
        r"\b((rt|retuitea) (y s[ií]guenos|si quieres|para ganar)|s[ií]gueme y|participa y gana"
        r"|(compra|reg[ií]strate|suscr[ií]bete) (ya|ahora|aqu[ií])|haz clic|env[ií]o gratis"
        r"|usa el c[oó]digo)"
    ),
    is_head_first=True,
    linking_words=("de", "del", "al"),
    locatives=("en", "desde", "hacia"),
    stemmer="spanish",
    inflections=("s>", "es>", "ces>z"),
)

PORTUGUESE = Language(
    number=3,
    code="pt",
    name="Portuguese",
    aliases=("por", "portuguese", "português"),
    correlatives=("e", "também"),
    adversatives=("mas", "porém", "contudo", "embora"),
    sales_talk=(
        r"\b(rt (e siga|para concorrer|pra concorrer)|sigo de volta|clique aqui|frete gr[aá]tis"
        r"|(compre|cadastre-se|inscreva-se) (j[aá]|agora)|use o cupom)"
    ),
    is_head_first=True,
    linking_words=("de", "do", "da", "dos", "das", "ao"),
    locatives=("em", "no", "na"),
    stemmer="portuguese",
    inflections=("s>", "es>", "oes>ao", "aes>ao", "is>l", "is>il", "ns>m"),
)

FRENCH = Language(
    number=4,
    code="fr",
    name="French",
    aliases=("fra", "fre", "french", "français"),
    correlatives=("et", "aussi"),
    adversatives=("mais", "cependant", "pourtant", "toutefois"),
    sales_talk=(
        r"\b(rt ?(\+|et|&amp;|&) ?follow|tente[zr]? de (gagner|remporter)|cliquez ici"
        r"|avec le code promo|(inscrivez|abonnez)-vous)"
    ),
    is_head_first=True,
    linking_words=("de", "d'", "du", "des"),
    locatives=("à", "en", "vers"),
    stemmer="french",
    inflections=("s>", "x>", "aux>al"),
    elisions=("c", "d", "j", "l", "m", "n", "s", "t", "qu", "jusqu", "lorsqu", "puisqu"),
)

ITALIAN = Language(
    number=6,
    code="it",
    name="Italian",
    aliases=("ita", "italian", "italiano"),
    correlatives=("e", "ed", "anche"),
    adversatives=("ma", "però", "tuttavia", "invece"),
    sales_talk=(
        r"\b(clicca qui|(acquista|iscriviti) (ora|subito)|partecipa e vinci|usa il codice"
        r"|spedizione gratuita)"
    ),
    is_head_first=True,
    linking_words=("di", "d'", "del", "della", "dell'", "dei", "delle", "degli"),
    locatives=("a", "in", "da"),
    stemmer="italian",
    inflections=("i>o", "i>e", "i>a", "i>io", "e>a", "hi>o", "hi>a", "he>a", "e>ia"),
    elisions=(
        *("c", "d", "l", "m", "n", "s", "t", "v", "un", "all", "dall", "dell", "nell", "sull"),
        *("anch", "com", "cos", "dov", "nessun", "quell", "quest", "senz", "tutt"),
    ),
)
