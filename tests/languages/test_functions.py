import pytest

from streams import column

# Each says that the luggage was lost, that the food is excellent, and that it is not good.
SAYINGS = {
    "en": ("They lost my luggage at the airport", "The food is excellent", "The food is not good"),
    "zh": ("他们在机场弄丢了我的行李", "这里的菜非常好吃", "这里的菜不好吃"),
    "es": (
        "Perdieron mi equipaje en el aeropuerto",
        "La comida es excelente",
        "La comida no es buena",
    ),
    "pt": ("Perderam a minha bagagem no aeroporto", "A comida é muito boa", "A comida não é boa"),
    "fr": (
        "Ils ont perdu mes bagages à l'aéroport",
        "Le repas est excellent",
        "Le repas n'est pas bon",
    ),
    "de": (
        "Sie haben mein Gepäck am Flughafen verloren",
        "Das Essen ist toll",
        "Das Essen ist nicht gut",
    ),
    "it": ("Hanno perso il mio bagaglio in aeroporto", "Il cibo è ottimo", "Il cibo non è buono"),
    "nl": (
        "Ze zijn mijn bagage kwijt op de luchthaven",
        "Het eten is heerlijk",
        "Het eten is niet goed",
    ),
    "id": ("Bagasi saya hilang di bandara", "Makanannya enak sekali", "Makanannya tidak enak"),
    "ja": ("空港で荷物をなくされました", "料理がとても美味しい", "料理が美味しくない"),
}


@pytest.mark.parametrize("code", SAYINGS)
def test_each_language_is_told_judged_and_understood(con, code):
    texts = [*SAYINGS[code]]
    assert column(con, "SELECT language(unnest(?))", texts) == [code] * 3
    assert column(con, "SELECT sentiment(unnest(?))", texts[1:]) == ["positive", "negative"]
    same, other = column(
        con, "SELECT text_similarity(?, unnest(?))", texts[0], [*SAYINGS["en"][:2]]
    )
    assert same > 0.6 > 0.3 > other


def test_other_languages_are_null(con):
    texts = ["Мой багаж потерялся", "Bagajım havaalanında kayboldu ve kimse yardım etmiyor", None]
    assert column(con, "SELECT language(unnest(?))", texts) == [None] * 3


def test_a_face_of_kana_is_no_japanese(con):
    query = "SELECT language($1), noun_phrases($1)"
    assert con.execute(query, [r"no wifi ¯\_(ツ)_/¯"]).fetchone() == ("en", ["wifi"])


@pytest.mark.parametrize(
    ("text", "phrases"),
    [
        (
            "No puedo pagar con la tarjeta de crédito en el banco central",
            ["tarjeta de crédito", "banco central"],
        ),
        (
            "J'attends le service client pour ma facture d'électricité",
            ["service client", "facture d'électricité"],
        ),
        ("Non funziona l'acqua calda", ["acqua calda"]),
        ("Der neue Fahrplan gilt für die Regionalbahn", ["neue fahrplan", "regionalbahn"]),
        ("Saya suka kopi susu di sana", ["kopi susu"]),
        ("飛行機の出発時刻が変わった", ["飛行機", "出発時刻"]),
        ("I love the L'Oréal shampoo", ["l'oréal shampoo"]),
    ],
)
def test_noun_phrases_follow_the_languages_own_order(con, text, phrases):
    assert column(con, "SELECT noun_phrases(?)", text) == [phrases]


def test_tokens_are_tagged_in_the_language_of_their_list(con):
    tags = column(con, "SELECT pos_tags(['Los', 'clientes', 'son', 'muy', 'pacientes'])")[0]
    assert tags[:4] == ["DET", "NOUN", "AUX", "ADV"]


@pytest.mark.parametrize(
    "text",
    [
        "Suben a 12 los muertos por las inundaciones en el norte del país",
        "Incêndio deixa 9 mortos e 30 feridos no sul do país",
        "Un incendie fait 9 morts et 30 blessés dans le sud du pays",
        "Zwölf Tote und 30 Verletzte nach Erdbeben im Norden des Landes",
    ],
)
def test_plain_bad_news_is_neutral_as_in_english(con, text):
    assert column(con, "SELECT sentiment(?)", text) == ["neutral"]


def test_a_target_has_the_mood_of_its_own_clause(con):
    text = "La comida es excelente, pero el servicio es muy lento"
    moods = column(con, "SELECT sentiment(?, unnest(['comida', 'servicio']))", text)
    assert moods == ["positive", "negative"]
