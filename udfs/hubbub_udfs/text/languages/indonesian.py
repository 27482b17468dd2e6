"""Indonesian. Malay is too close to it to be told apart, and is read as it."""

from hubbub_udfs.text.languages.record import Language

INDONESIAN = Language(
    number=8,
    code="id",
    name="Indonesian",
    # X still writes ISO's old code.
    aliases=("in", "ind", "indonesian", "bahasa"),
    correlatives=("dan", "serta", "juga"),
    adversatives=("tapi", "tetapi", "namun", "tp"),
    sales_talk=(
        r"\b((rt|retweet) (dan|\+|&amp;|&) follow|folback|klik (di ?sini|link)|gratis ongkir"
        r"|(beli|pesan|daftar) sekarang|pakai kode|open jastip)"
    ),
    is_head_first=True,
    locatives=("di", "ke", "dari"),
    stemmer="indonesian",
    inflections=("nya>", "ku>", "mu>", "2>"),
)
