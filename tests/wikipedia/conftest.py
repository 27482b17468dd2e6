import pytest

from benchmarks.wikipedia_dumps import Page, redirect, write_language_links, write_pages

ENGLISH = [
    Page(
        "Jaguar Cars",
        "{{Infobox company|name={{nowrap|Jaguar}}}}\n[[File:Badge.png|thumb|A badge]]"
        "'''Jaguar Cars''' builds luxury [[car]]s and engines in factories.<ref>A book</ref>\n"
        "== History ==\nIt began with sidecars. [[Category:Makers]]",
    ),
    Page("Jaguar", "The '''jaguar''' is a wild cat that hunts prey in the rainforest."),
    Page(
        "Car",
        "A car has engines and wheels. Makers: [[Jaguar Cars|Jaguar]], [[jaguar_Cars#History|"
        "Jaguar]] and [[Jaguar Motors|jaguar]]. <!-- [[Jaguar]] [[Jaguar]] [[Jaguar]] -->",
    ),
    Page(
        "Cat", "A cat hunts prey. One wild cat of the rainforest is the [[jaguar]]. [[Unwritten]]"
    ),
    redirect("Jaguar Motors", "Jaguar Cars"),
    redirect("Jag Motors", "Jaguar Motors"),
    redirect("Sidecar years", "Jaguar Cars#History"),
    Page("Talk:Jaguar", "[[Jaguar]] [[Jaguar]] [[Jaguar]]", namespace=1),
    Page("Jaguar (disambiguation)", "[[Jaguar]] [[Jaguar]] [[Jaguar]]\n{{Disambiguation}}"),
    Page("O'Hare (airport)", "An airport with runways, near [[Newark Airport|Newark]]."),
    Page("Newark Airport", "An airport with runways and terminals in [[Newark]]."),
    Page("Newark", "A city with a harbour. See [[Newark]]."),
    redirect("EWR", "Newark Airport"),
    Page("Volcano", "A mountain that erupts lava."),
    Page("Help!", "A song. [[Help!]]"),
    redirect("Loop", "Loop"),
]
CHINESE = [
    Page("捷豹汽車", "'''捷豹汽車'''是一家[[汽车]]公司。"),
    Page("美洲豹", "美洲豹是一種野生的貓。"),
    Page("汽車", "製造商有[[捷豹汽车|捷豹]]、[[捷豹汽車|捷豹]]，得名於[[美洲豹|捷豹]]。"),
    redirect("積架", "捷豹汽車"),
]
LANGUAGE_LINKS = [
    (1, "de", "Jaguar Cars"),
    (1, "zh", "捷豹汽车"),
    (2, "zh", "美洲豹"),
    (3, "zh", "汽車"),
    (4, "zh", ""),
    (8, "zh", "Talk:美洲豹"),
    (10, "zh", '奥黑尔\'机场),("北"'),
    (14, "zh-yue", "火山"),
]


@pytest.fixture
def write_dumps(tmp_path):
    def write(row_a_line=True):
        folder = tmp_path / "dumps"
        folder.mkdir(exist_ok=True)
        write_pages(folder, "en", ENGLISH)
        write_pages(folder, "zh", CHINESE)
        write_language_links(folder, "en", LANGUAGE_LINKS, row_a_line)
        return folder

    return write


@pytest.fixture
def dumps(write_dumps):
    return write_dumps()


@pytest.fixture
def wiki_con(con, dumps):
    con.execute("CALL import_wikipedia(?, only_mentioned := false)", [str(dumps)]).fetchall()
    return con
